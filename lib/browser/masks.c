#include "browser/masks.h"

#include <stdint.h>
#include <string.h>

#include "base/secret.h"

#define ROLLING_BASE 16777619U
#define CHECKING_BASE 65599U

static uint32_t
hash_of(const char *string, uint32_t base)
{
	uint32_t hash = 0;

	for (const char *at = string; *at; at++)
		hash = hash * base + (unsigned char)*at;
	return hash;
}

json *
masks_for_page(void)
{
	struct secrets secrets = secrets_known();
	json *hashes = json_new_array();

	for (size_t i = 0; i < secrets.count; i++)
		LIST_EACH (spelling, secrets.items[i].spellings) {
			json *entry = json_add(hashes, json_new_object());
			json_set_number(entry, "length", (double)strlen(spelling));
			json_set_number(entry, "rolling", hash_of(spelling, ROLLING_BASE));
			json_set_number(entry, "checking", hash_of(spelling, CHECKING_BASE));
			json_set_string(entry, "mask", secrets.items[i].mask);
		}
	return hashes;
}
