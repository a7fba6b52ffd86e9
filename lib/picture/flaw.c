#include "picture/flaw.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "picture/picture.h"

#define CUT_OFF "it is cut off"

static bool
has_at(const struct buf *bytes, size_t offset, const char *mark)
{
	return bytes->length >= offset + strlen(mark) &&
	       memcmp(bytes->data + offset, mark, strlen(mark)) == 0;
}

static size_t
number_at(const struct buf *bytes, size_t offset, bool is_big_endian)
{
	size_t number = 0;

	for (size_t i = 0; i < 4 && offset + 4 <= bytes->length; i++)
		number = number << 8 | (unsigned char)bytes->data[offset + (is_big_endian ? i : 3 - i)];
	return number;
}

/* One that is past our limit is not broken. */
static const char *
png_flaw(const struct buf *bytes)
{
	struct picture picture;

	if (has_at(bytes, 12, "IHDR") &&
	    (number_at(bytes, 16, true) > PICTURE_MAX_SIDE || number_at(bytes, 20, true) > PICTURE_MAX_SIDE))
		return NULL;
	const char *flaw = picture_decode(bytes, &picture);
	free(picture.pixels);
	return flaw;
}

/* Metadata may follow the mark of the end, which must come after the last scan. */
static const char *
jpeg_flaw(const struct buf *bytes)
{
	for (size_t at = bytes->length; at-- > 0 && !has_at(bytes, at, "\xff\xda");)
		if (has_at(bytes, at, "\xff\xd9"))
			return NULL;
	return CUT_OFF;
}

/* Browsers go by the content, so a JPEG that is called a PNG is fine. */
static const char *
content_flaw(const struct buf *bytes)
{
	if (has_at(bytes, 0, "\x89PNG"))
		return png_flaw(bytes);
	if (has_at(bytes, 0, "\xff\xd8\xff"))
		return jpeg_flaw(bytes);
	if (has_at(bytes, 0, "GIF8"))
		return has_at(bytes, bytes->length - 1, ";") ? NULL : CUT_OFF;
	if (has_at(bytes, 0, "RIFF") && has_at(bytes, 8, "WEBP"))
		return number_at(bytes, 4, false) + 8 <= bytes->length ? NULL : CUT_OFF;
	return has_at(bytes, 0, "BM") || has_at(bytes, 4, "ftyp") ? NULL : "it is no picture";
}

const char *
picture_flaw(const char *path)
{
	const char *extension = strrchr(path, '.');
	const char *const *known = WORDS(".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp");
	struct buf bytes = {0};

	if (!file_size(path))
		return "it is empty";
	while (extension && *known && strcasecmp(extension, *known) != 0)
		known++;
	if (!extension || !*known || !file_read(path, JSON_MAX_BYTES, &bytes))
		return NULL;
	const char *flaw = content_flaw(&bytes);
	buf_free(&bytes);
	return flaw;
}
