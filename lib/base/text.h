/* Strings, most of them written by someone else. */
#ifndef CT_BASE_TEXT_H
#define CT_BASE_TEXT_H

#include "base/mem.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* These take NULL, which matches nothing. */
bool same(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
bool contains(const char *string, const char *part);
/* Whether one of those four holds for the string and any of the words. */
bool any_word(bool (*holds)(const char *, const char *), const char *string, const char *const *words);

/* The string, or the fallback for NULL. */
const char *text_or(const char *string, const char *fallback);
/* A copy with ASCII letters in lower case. Takes NULL. */
char *text_lower(const char *string);
/* A copy without leading and trailing white space. */
char *text_trim(const char *string);
/* Everywhere in text, which is taken over. */
char *text_replace(char *text, const char *old, const char *new);
/* The pieces between separators, without the empty ones. */
struct list text_split(const char *string, const char *separators);
size_t text_line_count(const char *string);
/* The end of a string: its last few lines, without the final newline. */
char *text_last_lines(const char *string, int count);
bool is_utf8_continuation(char byte);
/* A copy in which whatever is not UTF-8 has become U+FFFD. */
char *text_valid_utf8(const char *bytes, size_t length);
/* Quoted for sh, where it needs to be. */
char *text_shell_quote(const char *word);
/* The candidate that word is most likely a misspelling of, or NULL when none is close. */
const char *text_nearest(const char *word, const struct list *candidates);
/* The value of an enum that has this name in a table of its names; 0 if none has. */
#define ENUM_NAMED(names, name) text_index(name, names, COUNT(names))
unsigned text_index(const char *word, const char *const *words, size_t count);
/* "" for one, else "s". */
const char *plural(size_t count);
/* 16 hex digits that name these bytes. Not proof against an adversary. */
char *text_digest(const void *bytes, size_t length);

#endif
