#include "jq/strict_filter.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

#define BLANKS " \t\r\n"

struct reader {
	const char *at;
	struct buf out;
};

static void copy_until(struct reader *reader, char closer);

static bool
is_word_start(char c)
{
	return isalpha((unsigned char)c) || c == '_';
}

static char *
word_at(const char *text)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_')
		length++;
	return copy_bytes(text, length);
}

static void
copy(struct reader *reader, size_t length)
{
	length = strnlen(reader->at, length);
	buf_add(&reader->out, reader->at, length);
	reader->at += length;
}

static const char *
after_blanks(const char *text)
{
	return text + strspn(text, BLANKS);
}

static void
copy_group(struct reader *reader)
{
	char closer = (char)(*reader->at == '(' ? ')' : *reader->at == '[' ? ']' : '}');

	copy(reader, 1);
	copy_until(reader, closer);
	copy(reader, 1);
}

static void
copy_string_literal(struct reader *reader)
{
	copy(reader, 1);
	while (*reader->at && *reader->at != '"') {
		bool is_escape = *reader->at == '\\';
		copy(reader, 1);
		if (is_escape && *reader->at == '(')
			copy_group(reader);
		else if (is_escape)
			copy(reader, 1);
	}
	copy(reader, 1);
}

/* Returns whether any of them is a key or an index. */
static bool
copy_suffixes(struct reader *reader)
{
	for (bool reads = false;;) {
		const char *next = after_blanks(reader->at);
		bool is_key = *next == '.' && (is_word_start(next[1]) || next[1] == '"' || next[1] == '[');
		if (!is_key && *next != '[' && *next != '?')
			return reads;
		copy(reader, (size_t)(next - reader->at) + is_key);
		reads |= *next != '?';
		if (*reader->at == '[')
			copy_group(reader);
		else if (*reader->at == '"')
			copy_string_literal(reader);
		else
			copy(reader, is_key ? strlen(word_at(reader->at)) : 1);
	}
}

static bool
is_null_test(const char *operator, const char * operand)
{
	return (starts_with(operator, "==") || starts_with(operator, "!=")) && same(word_at(operand), "null");
}

/* The filter asks whether the value is there, gives another in its place, or is about to set it. */
static bool
may_be_missing(const char *before, const char *after)
{
	const char *left = text_trim(before), *next = after_blanks(after);
	size_t operator_length = strspn(next, "=!|+-*/%");

	if (ends_with(left, "==") || ends_with(left, "!=")) {
		if (ends_with(text_trim(copy_bytes(left, strlen(left) - 2)), "null"))
			return true;
	}
	return is_null_test(next, after_blanks(next + operator_length)) || starts_with(next, "//") ||
	       any_word(same, word_at(next), WORDS("or", "then")) ||
	       any_word(same, copy_bytes(next, operator_length),
	                WORDS("=", "|=", "+=", "-=", "*=", "/=", "%="));
}

/* These give null for an empty list. As an object's key, or a function's new name, they are only words. */
static bool
picks_member(const struct reader *reader, const char *word, char closer)
{
	const char *before = text_trim(buf_text(&reader->out));
	bool is_key = closer == '}' && (ends_with(before, "{") || ends_with(before, ","));

	return any_word(same, word,
	                WORDS("first", "last", "nth", "min", "max", "min_by", "max_by", "add", "getpath")) &&
	       !is_key && !ends_with(before, "def");
}

/* A value and the keys and indices after it. */
static void
copy_term(struct reader *reader, char closer)
{
	size_t start = reader->out.length;
	const char *word = word_at(reader->at + (*reader->at == '$'));
	bool reads = false;

	if (strchr("([{", *reader->at)) {
		copy_group(reader);
	} else if (*reader->at == '"') {
		copy_string_literal(reader);
	} else if (*reader->at != '.') {
		reads = *reader->at != '$' && picks_member(reader, word, closer);
		copy(reader, strlen(word) + (*reader->at == '$'));
		if (*reader->at == '(')
			copy_group(reader);
	} else if (!is_word_start(reader->at[1]) && reader->at[1] != '"') {
		copy(reader, strspn(reader->at, "."));
	}
	reads |= copy_suffixes(reader);
	char *before = copy_bytes(buf_text(&reader->out), start);
	if (!reads || may_be_missing(before, reader->at))
		return;
	struct buf checked = {0};
	buf_printf(&checked, "%s(%s | ct_present)", before, reader->out.data + start);
	reader->out = checked;
}

static void
copy_until(struct reader *reader, char closer)
{
	while (*reader->at && *reader->at != closer) {
		const char *word = word_at(reader->at);
		if (*reader->at == '#')
			copy(reader, strcspn(reader->at, "\n"));
		else if (isdigit((unsigned char)reader->at[*reader->at == '.']))
			copy(reader, strspn(reader->at, "0123456789."));
		else if (any_word(same, word,
		                  WORDS("and", "or", "if", "then", "elif", "else", "as", "def", "reduce",
		                        "foreach", "try", "catch", "label")))
			copy(reader, strlen(word));
		else if (is_word_start(*reader->at) || strchr(".$\"([{", *reader->at))
			copy_term(reader, closer);
		else
			copy(reader, 1);
	}
}

char *
strict_filter(const char *filter)
{
	struct reader reader = {filter, {0}};

	copy_until(&reader, '\0');
	return copy_string(buf_text(&reader.out));
}
