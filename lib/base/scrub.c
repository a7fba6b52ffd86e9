#include "base/scrub.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/mask.h"

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
/* A chunk is a length, a type, data and a checksum. */
#define PNG_FIELD ((size_t)4)
#define PNG_FRAME (3 * PNG_FIELD)
#define OGG_SIGNATURE "OggS"
#define OGG_CHECKSUM_AT 22
#define OGG_HEADER 27

static bool
begins_with(const char *bytes, size_t length, const char *signature)
{
	return length >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

static size_t
png_number(const char *bytes)
{
	size_t number = 0;

	for (size_t i = 0; i < PNG_FIELD; i++)
		number = number << 8 | (unsigned char)bytes[i];
	return number;
}

static void
add_png_number(struct buf *out, size_t number)
{
	for (int shift = 24; shift >= 0; shift -= 8)
		buf_add(out, &(unsigned char){(unsigned char)(number >> shift)}, 1);
}

static bool
is_compressed_text(const char *type, size_t length)
{
	const char *data = type + PNG_FIELD;
	size_t keyword = strnlen(data, length);

	return !memcmp(type, "zTXt", PNG_FIELD) ||
	       (!memcmp(type, "iTXt", PNG_FIELD) && keyword + 1 < length && data[keyword + 1]);
}

static void
add_masked_chunk(struct buf *out, const char *type, size_t length)
{
	const char *data = type + PNG_FIELD;
	size_t head = length;
	struct buf chunk = {0}, text = {0};

	/* The text follows the last NUL. Other kinds of chunk may hold offsets. */
	if (!memcmp(type, "tEXt", PNG_FIELD) || !memcmp(type, "iTXt", PNG_FIELD))
		while (head && data[head - 1])
			head--;
	buf_add(&chunk, type, PNG_FIELD + head);
	mask_overwrite(chunk.data + PNG_FIELD, head);
	buf_add(&text, data + head, length - head);
	mask_document(&text);
	buf_add(&chunk, text.data, text.length);
	add_png_number(out, chunk.length - PNG_FIELD);
	buf_add(out, chunk.data, chunk.length);
	add_png_number(out, crc32_z(0, (const Bytef *)chunk.data, chunk.length));
	buf_free(&chunk);
	buf_free(&text);
}

static struct buf
masked_png(const char *bytes, size_t length, bool drop_compressed)
{
	struct buf out = {0}, rest = {0};
	size_t at = strlen(PNG_SIGNATURE);

	buf_add(&out, bytes, at);
	while (length - at >= PNG_FRAME && png_number(bytes + at) <= length - at - PNG_FRAME) {
		const char *type = bytes + at + PNG_FIELD;
		size_t size = png_number(bytes + at);
		bool dropped = drop_compressed && is_compressed_text(type, size);
		if (!dropped && mask_is_needed(type + PNG_FIELD, size))
			add_masked_chunk(&out, type, size);
		else if (!dropped)
			buf_add(&out, bytes + at, size + PNG_FRAME);
		at += size + PNG_FRAME;
	}
	buf_add(&rest, bytes + at, length - at);
	mask_overwrite(rest.data, rest.length);
	buf_add(&out, rest.data, rest.length);
	buf_free(&rest);
	return out;
}

static void
mend_ogg_page(unsigned char *page, size_t length)
{
	uint32_t sum = 0;

	memset(page + OGG_CHECKSUM_AT, 0, sizeof(sum));
	for (size_t i = 0; i < length; i++) {
		sum ^= (uint32_t)page[i] << 24;
		for (int bit = 0; bit < 8; bit++)
			sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
	}
	for (size_t i = 0; i < sizeof(sum); i++)
		page[OGG_CHECKSUM_AT + i] = (unsigned char)(sum >> 8 * i);
}

/* Of the formats in which ComfyUI stores a prompt, only PNG and Ogg have checksums over it. */
static void
mend_ogg(char *bytes, size_t length)
{
	while (length >= OGG_HEADER && begins_with(bytes, length, OGG_SIGNATURE)) {
		unsigned char *page = (unsigned char *)bytes;
		size_t segments = page[OGG_HEADER - 1], size = OGG_HEADER + segments;
		for (size_t i = 0; i < segments && size <= length; i++)
			size += page[OGG_HEADER + i];
		if (size > length)
			return;
		mend_ogg_page(page, size);
		bytes += size;
		length -= size;
	}
}

/* Either changes the bytes, or returns what is to replace them. */
static struct buf
scrub(char *bytes, size_t length, bool drop_compressed)
{
	struct buf replacement = {0};
	bool is_png = begins_with(bytes, length, PNG_SIGNATURE);

	if (!(is_png && drop_compressed) && !mask_is_needed(bytes, length))
		return replacement;
	if (is_png)
		return masked_png(bytes, length, drop_compressed);
	if (memchr(bytes, '\0', length)) {
		mask_overwrite(bytes, length);
		mend_ogg(bytes, length);
	} else {
		buf_add(&replacement, bytes, length);
		mask_document(&replacement);
	}
	return replacement;
}

bool
scrub_file(const char *path, bool drop_compressed)
{
	size_t length = secrets_known().count ? (size_t)file_size(path) : 0;

	if (!length)
		return true;
	int fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return false;
	char *bytes = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	bool done = bytes != MAP_FAILED;
	if (done) {
		struct buf replacement = scrub(bytes, length, drop_compressed);
		munmap(bytes, length);
		if (replacement.data)
			done = write_all(fd, replacement.data, replacement.length) &&
			       ftruncate(fd, (off_t)replacement.length) == 0;
		buf_free(&replacement);
	}
	close(fd);
	return done;
}
