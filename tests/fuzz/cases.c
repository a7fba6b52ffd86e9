/* A cases.ndjson from anywhere, as it is judged and as it is replayed. */
#include "fuzz.h"
#include "judge/replays.h"
#include "judge/smoke.h"
#include "judge/smoke_findings.h"
#include "smoke/pnginfo.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct case_reader reader = {0};

	buf_add(&reader.text, data, size);
	struct case_reader again = reader;
	struct smoke_verdict verdict = judge_smoke(&reader);
	VERDICT_EACH (node, &verdict)
		if (!node->ran && (!node->reason || !node->why))
			abort();
	FINDING_EACH (finding, verdict.findings)
		smoke_finding_complete(finding, "nodes/a.json");
	for (struct case_line line = {0}; case_file_next(&again, &line);) {
		json_free(pnginfo_of(line.smoke_case.prompt, NULL));
		if (line.smoke_case.role >= CASE_REPLAY)
			json_free(judge_replay(&line.smoke_case, &verdict.pack).findings);
		free(case_line_text(&line));
	}
	buf_free(&reader.text);
	return 0;
}
