/* A list of settings for one node, while it is made from those of one case. */
#ifndef CT_SMOKE_VARYING_H
#define CT_SMOKE_VARYING_H

#include "smoke/generator.h"

struct varying {
	const struct generator *generator;
	const char *node;
	struct case_graph base;
	struct settings_list list;
};

#define INPUT_EACH(input, graph)                                                                             \
	for (const struct input *input = (const struct input *)(graph).inputs.data;                          \
	     input && (const char *)input < (graph).inputs.data + (graph).inputs.length; input++)

#define ADD_CHANGED(varying, field, changed, words)                                                          \
	do {                                                                                                 \
		struct case_settings settings = (varying)->base.settings;                                    \
		settings.field = (changed);                                                                  \
		varying_add(varying, settings, words);                                                       \
	} while (0)

struct varying varying_open(const struct generator *generator, const char *node, struct case_settings base);
struct settings_list varying_close(struct varying *varying);
/* The words, if any, follow those that the settings have. */
void settings_add(struct settings_list *list, struct case_settings settings, const char *words);
/* Unless it comes to the same graph, or to none. */
void varying_add(struct varying *varying, struct case_settings settings, const char *words);
/* What the node has for an input in the base. */
json *varying_value(const struct varying *varying, const struct input *input);
/* The same settings, with this value and words for it. loader is the type of another node, or NULL. */
struct case_settings settings_with_value(struct case_settings settings, const char *loader, const char *input,
                                         json *value);

#endif
