#include "supply/stub.h"

#include <string.h>

#include "base/file.h"
#include "base/json.h"

void
stub_write(const char *path, const char *kind, const char *family, const char *name)
{
	const char *header = strf("{\"__metadata__\":{\"ct_stand_in\":\"%s\",\"family\":\"%s\",\"name\":%s}}",
	                          kind, family, json_text(json_new_string(name)));
	size_t length = strlen(header);
	struct buf stub = {0};

	buf_add(&stub, (unsigned char[8]){length & 0xff, length >> 8 & 0xff}, 8);
	buf_add(&stub, header, length);
	file_write(path, stub.data, stub.length);
	buf_free(&stub);
}
