#include "run/logged.h"

#include "base/file.h"
#include "base/text.h"
#include "run/finding.h"
#include "run/journal.h"
#include "run/plan.h"
#include "run/witness.h"

#define MESSAGE_BYTES 400
#define TRACEBACK_BYTES (16 * KIB)

void
logged_exceptions_take(json *findings)
{
	const char *journal = witness_journal(WITNESS_LOGGED_JOURNAL);
	const char *taken = witness_journal(WITNESS_LOGGED_JOURNAL "-taken");

	/* The witness opens it anew for each line. */
	if (rename(journal, taken) < 0)
		return;
	struct journal logged = journal_load(json_load_lines(taken));
	JOURNAL_EACH (fact, logged) {
		if (!same(fact->pack, plan()->pack.name))
			continue;
		const char *message =
		    strf("%s of the pack raised %s: %s; ComfyUI only logged it", text_or(fact->where, "code"),
		         text_or(fact->exception_type, "an exception"),
		         text_trim(text_shorten(text_or(fact->exception_message, ""), MESSAGE_BYTES)));
		const char *traceback = text_shorten(text_or(fact->traceback, ""), TRACEBACK_BYTES);
		finding_append(findings, (struct finding){"logged-exception", SEVERITY_WARNING, message,
		                                          fact->file, fact->line, .traceback = traceback});
	}
	file_remove(taken);
}
