#include "base/json.h"

#include <errno.h>
#include <json-c/json_visit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

static char *
describe_error(const char *text, size_t offset, enum json_tokener_error error)
{
	size_t line = 1, column = 1;

	for (size_t i = 0; i < offset; i++) {
		line += text[i] == '\n';
		column = text[i] == '\n' ? 1 : column + 1;
	}
	if (error == json_tokener_error_depth)
		return strf("line %zu, column %zu: nested deeper than %d levels", line, column,
		            JSON_MAX_DEPTH);
	return strf("line %zu, column %zu: %s", line, column, json_tokener_error_desc(error));
}

json *
json_parse(const char *text, size_t length, char **error)
{
	if (error)
		*error = NULL;
	if (length > JSON_MAX_BYTES) {
		if (error)
			*error = strf("line 1, column 1: larger than %zu MiB", JSON_MAX_BYTES / MIB);
		return NULL;
	}
	struct json_tokener *tokener = json_tokener_new_ex(JSON_MAX_DEPTH + 1);
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	errno = 0;
	json *value = json_tokener_parse_ex(tokener, length ? text : "", (int)length);
	/* json-c has no error for this, and may blame the text or leave a part out. */
	if (errno == ENOMEM)
		die(EXIT_TOOL, "out of memory while reading %zu bytes of JSON", length);
	size_t end = json_tokener_get_parse_end(tokener);
	/* Only a terminator tells the tokener that a bare number, or the input, is over. */
	if (json_tokener_get_error(tokener) == json_tokener_continue)
		value = json_tokener_parse_ex(tokener, "", 1);
	enum json_tokener_error failure = json_tokener_get_error(tokener);
	json_tokener_free(tokener);
	if (failure == json_tokener_success && end < length)
		failure = json_tokener_error_parse_unexpected;
	if (failure == json_tokener_success)
		return value;
	json_free(value);
	if (error)
		*error = describe_error(text, end < length ? end : length, failure);
	return NULL;
}

json *
json_load(const char *path)
{
	struct buf text = {0};
	json *value =
	    file_read(path, JSON_MAX_BYTES, &text) ? json_parse(text.data, text.length, NULL) : NULL;

	buf_free(&text);
	return value;
}

json *
json_parse_lines(const char *text, size_t length)
{
	json *values = json_new_array();

	for (const char *newline; length && (newline = memchr(text, '\n', length)); text = newline + 1) {
		size_t line_length = (size_t)(newline - text);
		json *value = json_parse(text, line_length, NULL);
		if (value)
			json_add(values, value);
		length -= line_length + 1;
	}
	return values;
}

json *
json_load_lines(const char *path)
{
	struct buf text = {0};

	file_read(path, JSON_MAX_BYTES, &text);
	json *values = json_parse_lines(text.data, text.length);
	buf_free(&text);
	return values;
}

json *
json_load_new_lines(const char *path, off_t *offset)
{
	struct buf news = {0};

	file_read_from(path, *offset, JSON_MAX_BYTES, &news);
	const char *last_newline = strrchr(news.data, '\n');
	json *values = json_parse_lines(news.data, news.length);
	*offset += last_newline ? last_newline + 1 - news.data : 0;
	buf_free(&news);
	return values;
}

static int
write_null(json *value, struct printbuf *out, int level, int flags)
{
	(void)value, (void)level, (void)flags;
	return printbuf_strappend(out, "null");
}

static int
hide_non_finite(json *value, int flags, json *parent, const char *key, size_t *index, void *context)
{
	(void)flags, (void)parent, (void)key, (void)index, (void)context;
	if (json_object_is_type(value, json_type_double) && !isfinite(json_object_get_double(value)))
		json_object_set_serializer(value, write_null, NULL, NULL);
	return JSON_C_VISIT_RETURN_CONTINUE;
}

static char *
strict_text(json *value, int style)
{
	size_t length;

	json_c_visit(value, 0, hide_non_finite, NULL);
	const char *text =
	    json_object_to_json_string_length(value, style | JSON_C_TO_STRING_NOSLASHESCAPE, &length);
	return text_valid_utf8(text, length);
}

char *
json_text(json *value)
{
	return strict_text(value, JSON_C_TO_STRING_PLAIN);
}

void
json_save(const char *path, json *value)
{
	char *text = strict_text(value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
	struct draft draft = draft_open(path);

	fprintf(draft.stream, "%s\n", text);
	draft_publish(&draft);
	free(text);
}

void
json_free(json *value)
{
	json_object_put(value);
}

json *
json_share(json *value)
{
	return json_object_get(value);
}

bool
json_is_object(const json *value)
{
	return json_object_is_type(value, json_type_object);
}

bool
json_is_array(const json *value)
{
	return json_object_is_type(value, json_type_array);
}

bool
json_is_number(const json *value)
{
	return json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
}

size_t
json_count(const json *value)
{
	if (json_is_array(value))
		return json_object_array_length(value);
	return json_is_object(value) ? (size_t)json_object_object_length(value) : 0;
}

json *
json_at(const json *array, size_t index)
{
	return json_is_array(array) ? json_object_array_get_idx(array, index) : NULL;
}

json *
json_get(const json *object, const char *key)
{
	return key ? json_object_object_get(object, key) : NULL;
}

bool
json_has(const json *object, const char *key)
{
	return key && json_object_object_get_ex(object, key, NULL);
}

const char *
json_as_string(json *value)
{
	return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

const char *
json_string(const json *object, const char *key)
{
	return json_as_string(json_get(object, key));
}

const char *
json_string_or(const json *object, const char *key, const char *fallback)
{
	const char *string = json_string(object, key);

	return string ? string : fallback;
}

double
json_number(const json *object, const char *key)
{
	const json *value = json_get(object, key);

	return json_is_number(value) ? json_object_get_double(value) : 0;
}

bool
json_flag(const json *object, const char *key)
{
	const json *value = json_get(object, key);

	return json_object_is_type(value, json_type_boolean) && json_object_get_boolean(value);
}

struct list
json_strings(const json *array)
{
	struct list strings = {0};

	JSON_EACH (item, array)
		if (json_as_string(item))
			list_add(&strings, json_as_string(item));
	return strings;
}

bool
json_includes(const json *array, const char *string)
{
	JSON_EACH (item, array)
		if (same(json_as_string(item), string))
			return true;
	return false;
}

json *
json_new_object(void)
{
	return json_object_new_object();
}

json *
json_new_with(const char *key, const char *string)
{
	json *object = json_new_object();

	json_set_string(object, key, string);
	return object;
}

json *
json_new_array(void)
{
	return json_object_new_array();
}

json *
json_new_string(const char *string)
{
	return string ? json_object_new_string(string) : NULL;
}

json *
json_new_strings(const struct list *strings)
{
	json *array = json_new_array();

	LIST_EACH (string, *strings)
		json_add_string(array, string);
	return array;
}

json *
json_set(json *object, const char *key, json *value)
{
	json_object_object_add(object, key, value);
	return value;
}

json *
json_add(json *array, json *value)
{
	json_object_array_add(array, value);
	return value;
}

void
json_set_string(json *object, const char *key, const char *string)
{
	json_set(object, key, json_new_string(string));
}

void
json_set_number(json *object, const char *key, double number)
{
	if (!(number > -1e15 && number < 1e15)) {
		json_set(object, key, json_object_new_double(number));
	} else if (number == (double)(int64_t)number) {
		json_set(object, key, json_object_new_int64((int64_t)number));
	} else {
		char digits[32];
		int length = snprintf(digits, sizeof(digits), "%.6f", number);
		while (digits[length - 1] == '0' && digits[length - 2] != '.')
			digits[--length] = '\0';
		json_set(object, key, json_object_new_double_s(number, digits));
	}
}

void
json_set_flag(json *object, const char *key, bool flag)
{
	json_set(object, key, json_object_new_boolean(flag));
}

void
json_add_string(json *array, const char *string)
{
	json_add(array, json_new_string(string));
}

json *
json_extend(json *array, const json *items)
{
	JSON_EACH (item, items)
		json_add(array, json_share(item));
	return array;
}

void
json_unite(json *into, const json *from)
{
	json *present = json_new_object();

	JSON_EACH (item, into)
		json_set(present, json_text(item), NULL);
	JSON_EACH (item, json_is_array(into) ? from : NULL)
		if (!json_has(present, json_text(item)))
			json_add(into, json_share(item));
	JSON_EACH_KEY (key, value, json_is_object(into) ? from : NULL) {
		if (json_get(into, key))
			json_unite(json_get(into, key), value);
		else
			json_set(into, key, json_share(value));
	}
	json_free(present);
}

json *
json_copy(const json *object)
{
	json *copy = json_new_object();

	json_unite(copy, object);
	return copy;
}

void
json_carry(json *to, const json *from, const char *key)
{
	json_set(to, key, json_share(json_get(from, key)));
}

bool
json_next_item(struct json_cursor *cursor, json **item)
{
	if (!json_is_array(cursor->container) || cursor->index >= json_count(cursor->container))
		return false;
	*item = json_at(cursor->container, cursor->index++);
	return true;
}

bool
json_next_member(struct json_cursor *cursor, const char **key, json **value)
{
	if (cursor->index++ == 0 && json_is_object(cursor->container))
		cursor->entry = json_object_get_object(cursor->container)->head;
	if (!cursor->entry)
		return false;
	*key = lh_entry_k(cursor->entry);
	*value = lh_entry_v(cursor->entry);
	cursor->entry = cursor->entry->next;
	return true;
}
