/* comfy-test.toml, once it is JSON. */
#include "fuzz.h"
#include "plan/config_reader.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json *document = json_parse((const char *)data, size, NULL);

	if (json_is_object(document))
		config_read(document);
	json_free(document);
	return 0;
}
