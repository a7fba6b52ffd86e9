#include "base/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *
reallocate(void *old, size_t size)
{
	void *grown = realloc(old, size ? size : 1);

	/* Not die, which allocates. */
	if (!grown) {
		fprintf(stderr, "%s: out of memory\n", program_name);
		exit(EXIT_TOOL);
	}
	return grown;
}

void *
allocate(size_t size)
{
	return memset(reallocate(NULL, size), 0, size);
}

char *
copy_bytes(const char *bytes, size_t length)
{
	struct buf copy = {0};

	buf_add(&copy, bytes, length);
	return copy.data;
}

char *
copy_string(const char *string)
{
	return copy_bytes(string, strlen(string));
}

char *
strf(const char *format, ...)
{
	struct buf result = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&result, format, args);
	va_end(args);
	return result.data;
}

static void
reserve(struct buf *buf, size_t more)
{
	size_t needed = buf->length + more + 1;

	if (buf->data && needed <= buf->capacity)
		return;
	buf->capacity = needed > 2 * buf->capacity ? needed : 2 * buf->capacity;
	buf->data = reallocate(buf->data, buf->capacity);
}

void
buf_add(struct buf *buf, const void *bytes, size_t length)
{
	reserve(buf, length);
	if (length)
		memcpy(buf->data + buf->length, bytes, length);
	buf->length += length;
	buf->data[buf->length] = '\0';
}

void
buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	va_list again;

	va_copy(again, args);
	int measured = vsnprintf(NULL, 0, format, again);
	va_end(again);
	size_t length = measured > 0 ? (size_t)measured : 0;
	reserve(buf, length);
	vsnprintf(buf->data + buf->length, length + 1, format, args);
	buf->length += length;
}

void
buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

void
buf_consume(struct buf *buf, size_t length)
{
	if (!length)
		return;
	buf->length -= length;
	memmove(buf->data, buf->data + length, buf->length + 1);
}

const char *
buf_text(const struct buf *buf)
{
	return buf->data ? buf->data : "";
}

void
buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){0};
}

void
list_add(struct list *list, const char *item)
{
	/* Doubling whenever the count is a power of two needs no capacity field. */
	if ((list->count & (list->count - 1)) == 0)
		list->items = reallocate(list->items, (2 * list->count + 2) * sizeof(*list->items));
	list->items[list->count++] = item;
	list->items[list->count] = NULL;
}

void
list_extend(struct list *list, const char *const *words)
{
	for (; words && *words; words++)
		list_add(list, *words);
}

bool
list_has(const struct list *list, const char *item)
{
	LIST_EACH (candidate, *list)
		if (strcmp(candidate, item) == 0)
			return true;
	return false;
}

static int
compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void
list_sort(struct list *list)
{
	if (list->count)
		qsort(list->items, list->count, sizeof(*list->items), compare_strings);
}

char *
list_join(const struct list *list, const char *separator)
{
	struct buf joined = {0};

	buf_add(&joined, "", 0);
	for (size_t i = 0; i < list->count; i++)
		buf_printf(&joined, "%s%s", i ? separator : "", list->items[i]);
	return joined.data;
}

char *
list_abridge(const struct list *list)
{
	if (list->count <= 4)
		return list_join(list, ", ");
	return strf("%s, %s, %s and %zu more", list->items[0], list->items[1], list->items[2],
	            list->count - 3);
}
