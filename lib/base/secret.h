/* Which values are secret: those of our environment's variables, and whatever is added. See adr/0011. */
#ifndef CT_BASE_SECRET_H
#define CT_BASE_SECRET_H

#include "base/mem.h"

struct secret {
	const char *name, *value;
	const char *mask;      /* what stands in its place: "[hidden-NAME]" */
	struct list spellings; /* the value as it is, escaped and URL-encoded */
	bool withheld;         /* no pack is given it */
};

struct secrets {
	const struct secret *items;
	size_t count;
	unsigned revision; /* changes with the items */
};

/* The variables that hold git's tokens, which are withheld from packs. */
extern const char *const git_token_variables[];

struct secrets secrets_known(void);
/* Add the value if the name suggests a secret, and in any case the passwords of its URLs. */
void secret_add_variable(const char *name, const char *value);
/* Add the passwords of the URLs in a text. */
void secret_add_urls(const char *name, const char *text);
/* Add a value that another of our programs took for secret. */
void secret_add(const char *name, const char *value);
/* Forget all that was added to those of the environment. */
void secrets_reset(void);
/* No part of this text is secret. For the paths and names that our own records depend on. */
void secret_exempt(const char *text);

#endif
