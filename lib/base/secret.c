#include "base/secret.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/spelling.h"
#include "base/text.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define SHORTEST 8
/* Below these lengths, a word or a number, and several words, may well be a setting. */
#define LONG_WORD 12
#define LONG_PHRASE 20

enum suspicion {
	UNSUSPECTED,
	POSSIBLE, /* SORT_KEY and FAL_KEY look alike */
	LIKELY,
};

extern char **environ;

const char *const git_token_variables[] = {"NODE_PAT", "GH_TOKEN", "GITHUB_TOKEN", NULL};

static struct secret *items;
static struct secrets known;
static struct list exempt;
static bool has_read_environment;

static enum suspicion
suspicion_of_word(const char *word, const char *before)
{
	if (any_word(ends_with, word,
	             WORDS("TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "ACCESSKEY",
	                   "SECRETKEY", "CREDENTIAL", "CREDENTIALS")))
		return LIKELY;
	if (same(word, "KEY") && any_word(same, before, WORDS("API", "ACCESS", "PRIVATE", "LICENSE")))
		return LIKELY;
	if (any_word(same, word, WORDS("PASS", "PWD")) && before)
		return LIKELY;
	return any_word(same, word,
	                WORDS("KEY", "KEYS", "TOKENS", "SECRETS", "PAT", "AUTH", "AUTHORIZATION", "BEARER",
	                      "JWT", "COOKIE", "WEBHOOK"))
	           ? POSSIBLE
	           : UNSUSPECTED;
}

static enum suspicion
suspicion_of_name(const char *name)
{
	char *upper = copy_string(name);
	enum suspicion highest = UNSUSPECTED;
	const char *last = NULL;

	for (char *at = upper; *at; at++)
		*at = (char)toupper((unsigned char)*at);
	struct list words = text_split(upper, "_-." DIGITS);
	LIST_EACH (word, words) {
		if (suspicion_of_word(word, last) > highest)
			highest = suspicion_of_word(word, last);
		last = word;
	}
	bool only_about_one =
	    any_word(same, last,
	             WORDS("FILE", "PATH", "DIR", "SOCK", "NAME", "TYPE", "USER", "USERNAME", "ENDPOINT")) ||
	    contains(upper, "PUBLIC_KEY") || contains(upper, "CACHE_KEY");
	LIST_EACH (word, words)
		free((char *)word);
	free(words.items);
	free(upper);
	return only_about_one ? UNSUSPECTED : highest;
}

static bool
consists_of(const char *value, const char *characters)
{
	return !value[strspn(value, characters)];
}

static bool
is_path(const char *value)
{
	if (*value != '/')
		return starts_with(value, "~/") || starts_with(value, "./");
	char *top = copy_bytes(value, 1 + strcspn(value + 1, "/"));
	bool exists = access(top, F_OK) == 0;
	free(top);
	return exists;
}

/* Masking such a value would mangle text that has nothing to do with it. */
static bool
is_ordinary(const char *value, enum suspicion suspicion)
{
	size_t length = strlen(value);

	if (length < SHORTEST || is_path(value))
		return true;
	if (length < LONG_WORD &&
	    (consists_of(value + 1, LOWER) || consists_of(value, UPPER) || consists_of(value, DIGITS ".")))
		return true;
	return suspicion == POSSIBLE && length < LONG_PHRASE && consists_of(value, LOWER UPPER "_-. ");
}

static bool
is_exempt(const char *value)
{
	LIST_EACH (text, exempt)
		if (contains(text, value))
			return true;
	return false;
}

/* A mask names one value, so that the value can be put back. */
static char *
unused_mask(const char *name)
{
	char *plain = copy_string(name), *mask = NULL;

	for (char *at = plain; *at; at++)
		if (!strchr(LOWER UPPER DIGITS, *at))
			*at = '_';
	for (int number = 1; !mask; number++) {
		mask = number == 1 ? strf("[hidden-%s]", plain) : strf("[hidden-%s-%d]", plain, number);
		for (size_t i = 0; mask && i < known.count; i++)
			if (same(items[i].mask, mask)) {
				free(mask);
				mask = NULL;
			}
	}
	free(plain);
	return mask;
}

void
secret_add(const char *name, const char *value)
{
	bool withheld = any_word(same, name, git_token_variables);

	secrets_known();
	if (!*value || is_exempt(value))
		return;
	for (size_t i = 0; i < known.count; i++)
		if (same(items[i].value, value)) {
			items[i].withheld &= withheld;
			return;
		}
	struct secret secret = {copy_string(name), copy_string(value), unused_mask(name), spellings_of(value),
	                        withheld};
	known.items = items = reallocate(items, (known.count + 1) * sizeof(*items));
	items[known.count++] = secret;
	known.revision++;
}

/* "user:password@", "token@" or "token:@". */
static void
add_login(const char *name, const char *login, size_t length)
{
	char *whole = copy_bytes(login, length + 1), *user = copy_bytes(login, strcspn(login, ":@"));
	const char *colon = memchr(login, ':', length);
	char *password =
	    colon ? copy_bytes(colon + 1, length - (size_t)(colon + 1 - login)) : copy_string("");
	char *decoded = spelling_url_decoded(password);

	if (!is_ordinary(decoded, LIKELY) && !is_exempt(decoded)) {
		secret_add(name, password);
		secret_add(name, decoded);
	} else if (*password) {
		secret_add(name, whole);
	}
	if (strlen(user) >= LONG_PHRASE || (!*password && !is_ordinary(user, POSSIBLE)))
		secret_add(name, user);
	free(whole);
	free(user);
	free(password);
	free(decoded);
}

void
secret_add_urls(const char *name, const char *text)
{
	for (const char *at = text; (at = strstr(at, "://"));) {
		at += strlen("://");
		size_t length = strcspn(at, "/\" \t\r\n");
		while (length && at[length - 1] != '@')
			length--;
		if (length > 1)
			add_login(name, at, length - 1);
	}
}

/* Logs and pages take a text apart at its line ends. A key's body is its lines that have no punctuation. */
static void
add_lines(const char *name, const char *value)
{
	struct list lines = text_split(value, "\r\n");

	LIST_EACH (line, lines) {
		if (strlen(line) >= LONG_PHRASE && consists_of(line, LOWER UPPER DIGITS "+/=_-") &&
		    *line != '-')
			secret_add(name, line);
		free((char *)line);
	}
	free(lines.items);
}

void
secret_add_variable(const char *name, const char *value)
{
	enum suspicion suspicion = suspicion_of_name(name);
	char *trimmed = text_trim(value);

	if (suspicion != UNSUSPECTED && !is_ordinary(trimmed, suspicion) && !contains(name, trimmed)) {
		secret_add(name, trimmed);
		add_lines(name, trimmed);
	}
	secret_add_urls(name, trimmed);
	free(trimmed);
}

void
secret_exempt(const char *text)
{
	size_t kept = 0;

	if (!text)
		return;
	list_add(&exempt, copy_string(text));
	for (size_t i = 0; i < known.count; i++)
		if (!is_exempt(items[i].value))
			items[kept++] = items[i];
	known.revision += kept != known.count;
	known.count = kept;
}

void
secrets_reset(void)
{
	has_read_environment = false;
	known.count = 0;
	known.revision++;
}

struct secrets
secrets_known(void)
{
	struct list settings = {0};

	if (has_read_environment)
		return known;
	has_read_environment = true;
	/* Sorted, so that every program gives a value the same mask. */
	list_extend(&settings, (const char *const *)environ);
	list_sort(&settings);
	LIST_EACH (setting, settings) {
		char *name = copy_bytes(setting, strcspn(setting, "="));
		if (setting[strlen(name)])
			secret_add_variable(name, setting + strlen(name) + 1);
		free(name);
	}
	free(settings.items);
	return known;
}
