#include "base/record.h"

#include <string.h>

#include "base/text.h"

static const char *
name_of(const struct record_key *key)
{
	return strchr(key->field, '.') ? strrchr(key->field, '.') + 1 : key->field;
}

void
record_load(const json *object, const struct record_key *keys, void *record)
{
	for (const struct record_key *key = keys; key->field; key++) {
		json *value = json_get(object, name_of(key));
		void *field = (char *)record + key->offset;
		if (key->type == KEY_STRING && json_as_string(value))
			*(const char **)field = json_as_string(value);
		else if (key->type == KEY_JSON && value)
			*(json **)field = value;
		else if (key->type == KEY_LIST && value)
			*(struct list *)field = json_strings(value);
		else if (key->type == KEY_FLAG && value)
			*(bool *)field = json_flag(object, name_of(key));
		else if (key->type == KEY_NUMBER && json_is_number(value))
			*(double *)field = json_object_get_double(value);
		else if (key->type == KEY_INTEGER && json_is_number(value))
			*(long *)field = json_object_get_int(value);
		else if (key->type == KEY_ENUM && value)
			*(unsigned *)field = text_index(json_as_string(value), key->names, key->name_count);
	}
}

json *
record_save(json *object, const struct record_key *keys, const void *record)
{
	for (const struct record_key *key = keys; key->field; key++) {
		const char *name = name_of(key);
		const void *field = (const char *)record + key->offset;
		if (key->type == KEY_STRING) {
			const char *string = *(const char *const *)field;
			/* A string that has not changed may still be borrowed. */
			if ((string || !key->is_optional) && !same(string, json_string(object, name)))
				json_set_string(object, name, string);
		} else if (key->type == KEY_JSON && (*(json *const *)field || !key->is_optional)) {
			json_set(object, name, json_share(*(json *const *)field));
		} else if (key->type == KEY_LIST) {
			json_set(object, name, json_new_strings(field));
		} else if (key->type == KEY_FLAG && (*(const bool *)field || !key->is_optional)) {
			json_set_flag(object, name, *(const bool *)field);
		} else if (key->type == KEY_NUMBER) {
			json_set_number(object, name, *(const double *)field);
		} else if (key->type == KEY_INTEGER) {
			long integer = *(const long *)field;
			json_set(object, name, integer > 0 ? json_object_new_int64(integer) : NULL);
		} else if (key->type == KEY_ENUM) {
			json_set_string(object, name, key->names[*(const unsigned *)field]);
		}
	}
	return object;
}
