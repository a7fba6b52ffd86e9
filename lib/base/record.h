/* A struct that is stored as a JSON object. One table of its keys serves both the load and the save. */
#ifndef CT_BASE_RECORD_H
#define CT_BASE_RECORD_H

#include "base/json.h"

enum key_type {
	KEY_STRING,
	KEY_JSON,
	KEY_LIST,
	KEY_FLAG,
	KEY_NUMBER,
	KEY_INTEGER,
	KEY_ENUM
};

/* A table of them ends in {0}. */
struct record_key {
	const char *field; /* the key is its name; of "ending.error", the last part */
	size_t offset;
	enum key_type type;
	bool is_optional; /* NULL, or false, is then not saved */
	const char *const *names;
	size_t name_count;
};

/* clang-format off */
#define KEY_OF(record, member) .field = #member, .offset = offsetof(struct record, member)
#define TYPE_OF(record, member) _Generic(((struct record *)0)->member, \
	const char *: KEY_STRING, json *: KEY_JSON, struct list: KEY_LIST, \
	bool: KEY_FLAG, double: KEY_NUMBER, long: KEY_INTEGER)
#define KEY(record, member) {KEY_OF(record, member), TYPE_OF(record, member)}
#define OPTIONAL_KEY(record, member) {KEY_OF(record, member), TYPE_OF(record, member), .is_optional = true}
#define ENUM_KEY(record, member, table) {KEY_OF(record, member), KEY_ENUM, .names = table, COUNT(table)}
/* clang-format on */

/* The record points into the object. A field stays as it is if its key is missing or null. */
void record_load(const json *object, const struct record_key *keys, void *record);
/* Returns the object, whose other keys stay. A long is a line or the like: below 1, it is saved as null. */
json *record_save(json *object, const struct record_key *keys, const void *record);

#endif
