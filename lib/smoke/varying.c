#include "smoke/varying.h"

#include "base/text.h"
#include "graph/links.h"

#define VALUE_BYTES 60

struct varying
varying_open(const struct generator *generator, const char *node, struct case_settings base)
{
	return (struct varying){generator, node, .base = generator_build(generator, node, base)};
}

struct settings_list
varying_close(struct varying *varying)
{
	case_graph_free(&varying->base);
	return varying->list;
}

static const char *
followed_by(const char *words, const char *more)
{
	return words && more ? strf("%s, and %s", words, more) : text_or(words, more);
}

void
settings_add(struct settings_list *list, struct case_settings settings, const char *words)
{
	settings.words = followed_by(settings.words, words);
	list->items = reallocate(list->items, (list->count + 1) * sizeof(settings));
	list->items[list->count++] = settings;
}

void
varying_add(struct varying *varying, struct case_settings settings, const char *words)
{
	struct case_graph graph = generator_build(varying->generator, varying->node, settings);

	if (!graph.lack && !json_object_equal(graph.prompt, varying->base.prompt))
		settings_add(&varying->list, settings, words);
	case_graph_free(&graph);
}

json *
varying_value(const struct varying *varying, const struct input *input)
{
	return json_get(prompt_inputs(varying->base.prompt, varying->base.id), input->name);
}

struct case_settings
settings_with_value(struct case_settings settings, const char *loader, const char *input, json *value)
{
	if (loader)
		json_set(json_set(settings.loader_values = json_new_object(), loader, json_new_object()),
		         input, json_share(value));
	else
		json_set(settings.values = json_copy(settings.values), input, json_share(value));
	settings.varied = input;
	settings.words =
	    followed_by(settings.words, strf("with %s%s = %s", loader ? strf("%s's ", loader) : "", input,
	                                     text_shorten(json_text(value), VALUE_BYTES)));
	return settings;
}
