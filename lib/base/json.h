/* json-c, made forgiving: a getter takes NULL or a value of the wrong type, and gives NULL, 0 or false. */
#ifndef CT_BASE_JSON_H
#define CT_BASE_JSON_H

#include <json-c/json.h>
#include <sys/types.h>

#include "base/msg.h"

typedef struct json_object json;

#define JSON_MAX_DEPTH 256
#define JSON_MAX_BYTES (256 * MIB)

/* On failure *error, if asked for, is "line L, column C: cause"; otherwise it is NULL, even for "null". */
json *json_parse(const char *text, size_t length, char **error);
/* NULL when the file is missing or is not JSON. */
json *json_load(const char *path);
/* An array with a value for each line. A torn or unreadable line is left out. */
json *json_parse_lines(const char *text, size_t length);
json *json_load_lines(const char *path);
/* Of a file that grows: the whole lines from *offset on, which moves past them. */
json *json_load_new_lines(const char *path, off_t *offset);

/* Strict JSON on one line: valid UTF-8, and null for NaN and the infinities. */
char *json_text(json *value);
/* Strict and indented, written as a draft. */
void json_save(const char *path, json *value);
void json_free(json *value);
/* Another reference, for putting a value in a second container. */
json *json_share(json *value);

bool json_is_object(const json *value);
bool json_is_array(const json *value);
bool json_is_number(const json *value);
/* The members of an array or an object. */
size_t json_count(const json *value);
json *json_at(const json *array, size_t index);
json *json_get(const json *object, const char *key);
bool json_has(const json *object, const char *key);
const char *json_as_string(json *value);
const char *json_string(const json *object, const char *key);
const char *json_string_or(const json *object, const char *key, const char *fallback);
double json_number(const json *object, const char *key);
bool json_flag(const json *object, const char *key);
/* The strings in an array. */
struct list json_strings(const json *array);
bool json_includes(const json *array, const char *string);

json *json_new_object(void);
/* {key: string}, to add to. */
json *json_new_with(const char *key, const char *string);
json *json_new_array(void);
/* NULL gives null. */
json *json_new_string(const char *string);
json *json_new_strings(const struct list *strings);
/* The container takes over the value, which is returned. */
json *json_set(json *object, const char *key, json *value);
json *json_add(json *array, json *value);
void json_set_string(json *object, const char *key, const char *string);
/* A whole number is written as one, any other to a millionth. */
void json_set_number(json *object, const char *key, double number);
void json_set_flag(json *object, const char *key, bool flag);
void json_add_string(json *array, const char *string);
/* Share each item of another array. Returns the first. */
json *json_extend(json *array, const json *items);
/* Add what from has and into lacks: to arrays their items, to objects their members, all the way down. */
void json_unite(json *into, const json *from);
/* A new object that shares the members. */
json *json_copy(const json *object);
/* Share from[key] as to[key]. */
void json_carry(json *to, const json *from, const char *key);

struct json_cursor {
	const json *container;
	size_t index;
	struct lh_entry *entry;
};

bool json_next_item(struct json_cursor *cursor, json **item);
bool json_next_member(struct json_cursor *cursor, const char **key, json **value);

/* Loops that declare their variables, evaluate the container once, and allow break and continue. */
#define JSON_EACH(item, array)                                                                               \
	for (struct json_cursor item##_at = {.container = (array)}; item##_at.container;                     \
	     item##_at.container = NULL)                                                                     \
		for (json * item; json_next_item(&item##_at, &item);)
#define JSON_EACH_KEY(key, value, object)                                                                    \
	for (struct json_cursor key##_at = {.container = (object)}; key##_at.container;)                     \
		for (const char *key; key##_at.container; key##_at.container = NULL)                         \
			for (json * value; json_next_member(&key##_at, &key, &value);)

#endif
