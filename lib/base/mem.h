/* Allocate or die; a growing buffer; a growing list of strings. adr/0006 says who frees what. */
#ifndef CT_BASE_MEM_H
#define CT_BASE_MEM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/program.h"

#define PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* Over a struct with items and count. */
#define ITEM_EACH(type, item, list)                                                                          \
	for (const type *item = (list).items; item && item < (list).items + (list).count; item++)
#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

/* Zeroed. */
void *allocate(size_t size) __attribute__((returns_nonnull));
void *reallocate(void *old, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *string) __attribute__((returns_nonnull));
/* The copy is followed by a NUL. */
char *copy_bytes(const char *bytes, size_t length) __attribute__((returns_nonnull));
char *strf(const char *format, ...) PRINTF(1, 2) __attribute__((returns_nonnull));

/* Start from {0}. After any addition, data is followed by a NUL. */
struct buf {
	char *data;
	size_t length, capacity;
};

void buf_add(struct buf *buf, const void *bytes, size_t length);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF(2, 0);
/* Remove the first bytes. */
void buf_consume(struct buf *buf, size_t length);
/* The contents; "" when there are none. */
const char *buf_text(const struct buf *buf);
void buf_free(struct buf *buf);

/* Start from {0}. Strings are borrowed. After any addition, items ends in NULL, as an argv does. */
struct list {
	const char **items;
	size_t count;
};

/* A NULL-terminated array of strings, in place. */
#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})
#define LIST_EACH(item, list)                                                                                \
	for (const char **item##_at = (list).items, *item; item##_at && (item = *item##_at); item##_at++)

void list_add(struct list *list, const char *item);
void list_extend(struct list *list, const char *const *words);
bool list_has(const struct list *list, const char *item);
void list_sort(struct list *list);
char *list_join(const struct list *list, const char *separator);
/* For one line: "a, b", or "a, b, c and 5 more". */
char *list_abridge(const struct list *list);

#endif
