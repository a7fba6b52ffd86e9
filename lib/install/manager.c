#include "install/manager.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/version.h"

#define SIGNS "<>!~="

static const char *const never_installed[] = {"torch", "torchaudio", "torchsde", "torchvision", NULL};
static const char *const never_lowered[] = {"transformers", "safetensors", "kornia", NULL};

/* rest is what follows the name. */
static const char *
why_protected(const char *name, const char *rest, const json *packages)
{
	const char *installed = json_string(packages, name), *bound = rest + strspn(rest, SIGNS " ");

	if (any_word(same, name, never_installed))
		return strf("it never installs or changes %s", name);
	if (any_word(same, name, never_lowered) && installed && *rest && strchr("<=~", *rest) &&
	    version_compare(installed, bound) > 0)
		return strf("it never lowers %s, which is %s", name, installed);
	return NULL;
}

/* Manager takes all before the first sign for the name, so "torch >= 2" is not torch to it. */
static const char *
why_skipped(const char *text, const json *packages)
{
	size_t length = strcspn(text, SIGNS);

	return why_protected(copy_bytes(text, length), text + length, packages);
}

/* The newer one reads the name as pip does. */
static const char *
why_newer_skips(const char *text, const json *packages)
{
	char *name = copy_bytes(text, strcspn(text, SIGNS " \t[;@(")), *end = name;

	for (; *end; end++)
		*end = (char)tolower((unsigned char)*end);
	return why_protected(name, text_trim(text + (end - name)), packages);
}

/* For a line that the older one fails on. The newer takes -e before a requirement, and indices after it. */
static const char *
what_newer_does(const char *text, const json *packages)
{
	struct list words = text_split(text, " \t");
	size_t at = any_word(same, words.items[0], WORDS("-e", "--editable")) ? 2 : 1;

	if (starts_with(text, BYTE_ORDER_MARK) || (*text != '-' && ends_with(text, "\\")))
		return NULL;
	if (*text == '-' && !starts_with(text, "-e") && !starts_with(text, "--editable"))
		return "skips the line and goes on";
	while (at < words.count && *words.items[at] != '-')
		at++;
	for (; at < words.count; at += 2)
		if (at + 1 == words.count ||
		    !any_word(same, words.items[at], WORDS("--index-url", "--extra-index-url")))
			return NULL;
	return why_newer_skips(text, packages) ? "skips the line and goes on" : "installs it";
}

static const char *
why_fails(const char *text)
{
	if (starts_with(text, BYTE_ORDER_MARK))
		return "it takes the file's byte order mark for part of a name; save the file as plain UTF-8";
	if (*text == '-' || contains(text, " -") || contains(text, "\t-"))
		return "it gives pip the whole line as one argument, so a line cannot have an option; name a "
		       "package or a URL";
	return ends_with(text, "\\") ? "it does not join lines; write the requirement on one" : NULL;
}

/* PowerShell writes UTF-16, which Manager reads. */
static const char *
read_text(const char *path)
{
	struct buf bytes = {0};

	file_read(path, JSON_MAX_BYTES, &bytes);
	if (!starts_with(bytes.data, "\xff\xfe") && !starts_with(bytes.data, "\xfe\xff"))
		return buf_text(&bytes);
	size_t room = 2 * bytes.length;
	char *text = allocate(room + 1), *end = text;
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	iconv(converter, &bytes.data, &bytes.length, &end, &room);
	iconv_close(converter);
	return text;
}

struct manager_line *
manager_read(const char *pack, const json *packages)
{
	struct buf lines = {0};
	struct manager_line line = {0};

	for (const char *at = read_text(strf("%s/requirements.txt", pack));
	     *at && line.outcome != LINE_FAILS;) {
		const char *whole = copy_bytes(at, strcspn(at, "\n")), *hash = strchr(whole, '#');
		at += strlen(whole) + (at[strlen(whole)] != '\0');
		line = (struct manager_line){line.number + 1,
		                             text_trim(copy_bytes(whole, strcspn(whole, "#"))), .why = NULL};
		if (!*line.text)
			continue;
		if ((line.why = why_fails(line.text))) {
			line.outcome = LINE_FAILS;
			line.newer = what_newer_does(line.text, packages);
		} else if ((line.why = why_skipped(line.text, packages))) {
			line.outcome = LINE_SKIPPED;
		} else if (hash && contains(line.text, "://") && !strchr(" \t", hash[-1])) {
			line.outcome = LINE_CUT;
			line.why = text_trim(hash);
			line.newer = "keeps it";
		} else if ((line.why = why_newer_skips(line.text, packages))) {
			line.outcome = LINE_SKIPPED_BY_NEWER;
		}
		buf_add(&lines, &line, sizeof(line));
	}
	buf_add(&lines, &(struct manager_line){0}, sizeof(line));
	return (struct manager_line *)lines.data;
}
