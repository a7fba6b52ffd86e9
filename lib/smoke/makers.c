#include "smoke/makers.h"

#include "base/text.h"

struct family_makers {
	const char *family;
	json *dropped;    /* nodes, as keys */
	json *lost_types; /* to why */
	struct generator generator;
	struct family_makers *next;
};

struct makers {
	const json *nodes;
	struct generator of_all;
	struct family_makers *families;
};

struct makers *
makers_open(const json *object_info, const json *nodes, const json *fixed)
{
	struct makers *makers = allocate(sizeof(*makers));

	*makers = (struct makers){nodes, generator_open(object_info, nodes, fixed), NULL};
	return makers;
}

static struct family_makers *
of_family(struct makers *makers, const char *family)
{
	for (struct family_makers *known = makers->families; known; known = known->next)
		if (same(known->family, family))
			return known;
	struct family_makers *added = allocate(sizeof(*added));
	*added = (struct family_makers){family, json_new_object(), json_new_object(), makers->of_all,
	                                makers->families};
	return makers->families = added;
}

struct generator
makers_generator(struct makers *makers, const char *family)
{
	return of_family(makers, family)->generator;
}

bool
makers_drop(struct makers *makers, const char *family, const char *node, const char *why)
{
	struct family_makers *own = of_family(makers, family);
	json *left = json_new_array();
	bool was_maker = false;

	JSON_EACH_KEY (type, maker, own->generator.makers) {
		if (!same(json_string(maker, "node"), node))
			continue;
		json_set_string(own->lost_types, type, why);
		was_maker = true;
	}
	if (was_maker) {
		json_set_flag(own->dropped, node, true);
		JSON_EACH (each, makers->nodes)
			if (!json_has(own->dropped, json_as_string(each)))
				json_add(left, json_share(each));
		own->generator = generator_open(makers->of_all.object_info, left, makers->of_all.fixed);
	}
	json_free(left);
	return was_maker;
}

const char *
makers_why_lost(struct makers *makers, const char *family, const char *type)
{
	return json_string(of_family(makers, family)->lost_types, type);
}
