#include "graph/node_id.h"

#include <string.h>
#include <zlib.h>

#include "base/text.h"

/* The same as in the witness's loops.py. */
#define LONGEST_ID 100
#define KEPT_BYTES 40

const char *
node_id_short(const char *id)
{
	size_t length = id ? strlen(id) : 0;

	if (length <= LONGEST_ID)
		return id;
	return strf("%.*s~%zu-%08lx", KEPT_BYTES, id, length, crc32(0, (const Bytef *)id, (uInt)length));
}
