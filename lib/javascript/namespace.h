/* The prefixes that a pack's scripts own. */
#ifndef CT_JAVASCRIPT_NAMESPACE_H
#define CT_JAVASCRIPT_NAMESPACE_H

#include "base/mem.h"

struct namespaces {
	struct list prefixes; /* lower case, without punctuation; never none */
	bool guessed;         /* from the folder's name alone */
};

struct namespaces namespaces_of_pack(void);
/* Case, punctuation and a leading "Comfy" or "ComfyUI" make no difference. */
bool namespaces_cover(const struct namespaces *namespaces, const char *name);

#endif
