#include "run/stub.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

/* It is a safetensors file with no tensors. */
#define START "{\"__metadata__\":{\"ct_stand_in\":"
#define LENGTH_BYTES 8
#define LARGEST (16 * KIB)

json *
stub_new(const char *kind, const char *family, const char *name)
{
	json *stub = json_new_with("ct_stand_in", kind);

	json_set_string(stub, "family", text_or(family, ""));
	json_set_string(stub, "name", name);
	return stub;
}

void
stub_write(const char *path, json *stub)
{
	const char *header = strf("{\"__metadata__\":%s}", json_text(stub));
	size_t length = strlen(header);
	struct buf bytes = {0};

	buf_add(&bytes, (unsigned char[LENGTH_BYTES]){length & 0xff, length >> 8 & 0xff}, LENGTH_BYTES);
	buf_add(&bytes, header, length);
	file_write(path, bytes.data, bytes.length);
	buf_free(&bytes);
}

bool
file_is_stub(const char *path)
{
	struct buf bytes = {0};
	bool is_stub = file_read(path, LARGEST, &bytes) && bytes.length > LENGTH_BYTES &&
	               starts_with(bytes.data + LENGTH_BYTES, START);

	buf_free(&bytes);
	return is_stub;
}
