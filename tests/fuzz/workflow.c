/* A pack's workflow files, and pictures from the browser. */
#include "base/json.h"
#include "fuzz.h"
#include "graph/graph_digest.h"
#include "graph/workflow_file.h"
#include "picture/picture.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct workflow_file file = workflow_parse((const char *)data, size);
	struct buf bytes = {0};
	struct picture picture = {0};

	if (file.format == WORKFLOW_EDITOR || file.format == WORKFLOW_API) {
		json *graph = json_parse(file.text.data, file.text.length, NULL);
		if (!json_is_object(graph))
			abort();
		json_free(graph);
	}
	free(graph_digest(&file));
	buf_add(&bytes, data, size);
	if (!picture_decode(&bytes, &picture)) {
		picture_is_blank(&picture);
		free(picture.pixels);
	}
	buf_free(&bytes);
	return 0;
}
