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

void
logged_exceptions_judge(struct journal facts, struct circumstances circumstances, enum severity of_defect,
                        json *findings)
{
	JOURNAL_EACH (fact, facts) {
		if (fact->kind != FACT_EXCEPTION || !same(fact->pack, circumstances.pack))
			continue;
		enum cause_kind cause = cause_of(fact->chain, circumstances).kind;
		const char *message =
		    strf("%s of the pack raised %s: %s; ComfyUI only logged it", text_or(fact->where, "code"),
		         text_or(fact->exception_type, "an exception"),
		         text_trim(text_shorten(text_or(fact->exception_message, ""), MESSAGE_BYTES)));
		if (cause != CAUSE_NEED &&
		    !(cause == CAUSE_REFUSAL && contains(text_lower(fact->where), "validate")))
			finding_append(
			    findings,
			    (struct finding){
			        "logged-exception", cause == CAUSE_DEFECT ? of_defect : SEVERITY_WARNING,
			        message, fact->file, fact->line,
			        .traceback = text_shorten(text_or(fact->traceback, ""), TRACEBACK_BYTES)});
	}
}

void
logged_exceptions_take(json *findings)
{
	logged_exceptions_judge(journal_load(logged_facts_take()),
	                        (struct circumstances){plan()->pack.name, .has_gpu = plan()->cuda},
	                        SEVERITY_WARNING, findings);
}
