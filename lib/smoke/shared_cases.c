#include "smoke/shared_cases.h"

#include <stdlib.h>

void
share_cases(struct varying *varying, size_t most)
{
	struct settings_list singles = varying->list, *parts = allocate(most * sizeof(*parts)), rest = {0};
	json *counts = json_new_object();

	varying->list = (struct settings_list){0};
	for (const struct case_settings *single = singles.items;
	     single && single < singles.items + singles.count; single++) {
		size_t rank = single->is_untested ? (size_t)json_number(counts, single->varied) : most;
		if (single->is_untested)
			json_set_number(counts, single->varied, (double)rank + 1);
		/* The rest of a long list waits for its start. */
		settings_add(rank < most           ? &parts[rank]
		             : single->is_untested ? &rest
		                                   : &varying->list,
		             *single, NULL);
	}
	for (size_t rank = 0; rank < most && parts[rank].count; rank++) {
		struct case_settings shared = varying->base.settings;
		for (const struct case_settings *part = parts[rank].items;
		     part < parts[rank].items + parts[rank].count; part++)
			shared = settings_with_value(shared, NULL, part->varied,
			                             json_get(part->values, part->varied));
		shared.parts = parts[rank];
		settings_add(&varying->list, shared.parts.count > 1 ? shared : shared.parts.items[0], NULL);
	}
	for (size_t i = 0; i < rest.count; i++)
		settings_add(&varying->list, rest.items[i], NULL);
	json_free(counts);
	free(singles.items);
	free(rest.items);
	free(parts);
}
