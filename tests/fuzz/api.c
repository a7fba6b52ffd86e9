/* The witness's facts for the api level, in which the pack's own names and texts stand. */
#include "judge/api.h"

#include "fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json *input = json_parse((const char *)data, size, NULL), *findings = json_new_array();

	judge_api(&(struct api_evidence){json_get(input, "facts"), json_get(input, "object_info"), "3.10",
	                                 json_get(input, "reported")},
	          findings);
	json_free(findings);
	json_free(input);
	return 0;
}
