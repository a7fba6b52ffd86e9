/* Whatever a server, its socket and the witness may say. */
#include <string.h>

#include "../unit/recording.h"
#include "base/text.h"
#include "fuzz.h"
#include "judge/registration.h"
#include "judge/workflow.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json *recording = json_parse((const char *)data, size, NULL);

	json_free(json_parse_lines((const char *)data, size));
	if (!recording)
		return 0;
	struct evidence evidence = recorded_evidence(recording);
	json *verdict = stored_verdict(&evidence);
	char *text = json_text(verdict);
	bool passed = same(json_string(verdict, "status"), "pass");
	if (!json_parse(text, strlen(text), NULL) ||
	    (passed ? !evidence.history : !json_string(verdict, "error")))
		abort();
	struct registration boot = {
	    .pack = "faults",
	    .ending = json_string(evidence.watched, "detail"),
	    .log = evidence.log,
	    .witness = evidence.witness,
	    .object_info = evidence.graph,
	    .refusal = "HTTP 500",
	    .explanations = evidence.history,
	};
	judge_registration(&boot, json_new_array(), json_new_object());
	return 0;
}
