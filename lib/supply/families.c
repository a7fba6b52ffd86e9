#include "supply/families.h"

#include <ctype.h>
#include <string.h>

#include "base/home.h"
#include "base/text.h"
#include "run/witness.h"

#define SEPARATORS "-_. "

static json *
part_of_file(const char *key)
{
	static json *parts;
	struct buf text = {0};

	if (!parts) {
		home_read("server/" WITNESS_PACK "/stand_ins/families.json", &text);
		parts = json_parse(text.data, text.length, NULL);
	}
	if (!json_count(json_get(parts, key)))
		die(EXIT_TOOL, "families.json is damaged; install ct again");
	return json_get(parts, key);
}

json *
families(void)
{
	return part_of_file("families");
}

const char *
family_title(const char *family)
{
	return json_string(json_get(families(), family), "title");
}

static bool
starts_word(const char *name, const char *at)
{
	const unsigned char *letter = (const unsigned char *)at;

	return at == name || !isalpha(letter[-1]) ||
	       (isupper(*letter) && (!isupper(letter[-1]) || islower(letter[1])));
}

/* "ltxvideo" is two words. "ltx-2b" tells a size, and no version. */
static bool
ends_word(const char *at)
{
	if (isdigit((unsigned char)at[-1]))
		return *at != 'b';
	return !islower((unsigned char)*at) || *at == 'v' || starts_with(at, "image");
}

/* "FLUX.2" and "flux-2" are one name, and "Wand" is not "Wan". After a *, it may be part of a longer word. */
static bool
has_word(const char *name, const char *word, const char *end)
{
	bool is_whole = *word != '*';

	for (const char *start = name; *start; start++) {
		const char *at = start, *due = word + !is_whole;
		while (due < end && *at && tolower((unsigned char)*at) == tolower((unsigned char)*due)) {
			due += 1 + strspn(due + 1, "-_.");
			at += 1 + (due < end ? strspn(at + 1, SEPARATORS) : 0);
		}
		if (due >= end && (!is_whole || (starts_word(name, start) && ends_word(at))))
			return true;
	}
	return false;
}

/* "Klein 4B" is two words, which may stand apart. */
static bool
has_sign(const char *name, const char *sign)
{
	const char *end = sign + strcspn(sign, " ");

	return has_word(name, sign, end) && (!*end || has_sign(name, end + 1));
}

/* The longest sign wins: "Flux2" also has "Flux" in it. */
static struct family_guess
best_of(const char *name, const char *const *fields)
{
	struct family_guess guess = {0};
	size_t longest = 0;

	JSON_EACH (sign, part_of_file("names_without_stand_in"))
		if (has_sign(name, json_as_string(sign)))
			return (struct family_guess){.unknown = json_as_string(sign)};
	JSON_EACH_KEY (family, row, families()) {
		for (const char *const *field = fields; *field; field++) {
			JSON_EACH (item, json_get(row, *field)) {
				const char *sign = json_as_string(item);
				if (strlen(sign) - (*sign == '*') <= longest || !has_sign(name, sign))
					continue;
				guess = (struct family_guess){family, .is_named = true};
				longest = strlen(sign) - (*sign == '*');
			}
		}
	}
	return guess;
}

struct family_guess
family_of_name(const char *name)
{
	return best_of(name, WORDS("words"));
}

struct family_guess
family_of_file(const char *name)
{
	return best_of(name, WORDS("words", "names"));
}
