#include "run/logged.h"

#include "base/file.h"
#include "base/text.h"
#include "run/finding.h"
#include "run/journal.h"
#include "run/plan.h"
#include "run/witness.h"

#define MESSAGE_BYTES 400
#define TRACEBACK_BYTES (16 * KIB)

json *
logged_facts_take(void)
{
	static const char *journal, *taken;

	if (!journal) {
		journal = witness_journal(WITNESS_LOGGED_JOURNAL);
		taken = witness_journal(WITNESS_LOGGED_JOURNAL "-taken");
	}
	/* The witness opens it anew for each line. */
	if (rename(journal, taken) < 0)
		return NULL;
	json *lines = json_load_lines(taken);
	file_remove(taken);
	return lines;
}

struct finding
logged_exception_finding(const struct fact *fact)
{
	const char *message =
	    strf("%s of the pack raised %s: %s; ComfyUI only logged it", text_or(fact->where, "code"),
	         text_or(fact->exception_type, "an exception"),
	         text_trim(text_shorten(text_or(fact->exception_message, ""), MESSAGE_BYTES)));

	return (struct finding){"logged-exception",
	                        SEVERITY_WARNING,
	                        message,
	                        fact->file,
	                        fact->line,
	                        .traceback = text_shorten(text_or(fact->traceback, ""), TRACEBACK_BYTES)};
}

void
logged_exceptions_take(json *findings)
{
	struct journal logged = journal_load(logged_facts_take());

	JOURNAL_EACH (fact, logged)
		if (same(fact->pack, plan()->pack.name))
			finding_append(findings, logged_exception_finding(fact));
}
