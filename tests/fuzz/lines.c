/* A lines.json from anywhere, as shards are joined and reported. */
#include "report/lines.h"

#include "fuzz.h"
#include "run/lines.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json *lines = json_new_object();

	for (int shard = 0; shard < 2; shard++)
		lines_unite(lines, json_parse((const char *)data, size, NULL));
	lines_percent(lines_count(lines));
	free(lcov_text(lines));
	json_free(lines);
	return 0;
}
