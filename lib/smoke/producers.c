#include "smoke/producers.h"

#include "base/text.h"

struct family_producers {
	const char *family;
	json *dropped;    /* nodes, as keys */
	json *lost_types; /* to why */
	struct generator generator;
	struct family_producers *next;
};

struct producers {
	const json *nodes;
	struct generator of_all;
	struct family_producers *families;
};

struct producers *
producers_open(const json *object_info, const json *nodes, const json *fixed)
{
	struct producers *producers = allocate(sizeof(*producers));

	*producers = (struct producers){nodes, generator_open(object_info, nodes, fixed), NULL};
	return producers;
}

static struct family_producers *
of_family(struct producers *producers, const char *family)
{
	for (struct family_producers *known = producers->families; known; known = known->next)
		if (same(known->family, family))
			return known;
	struct family_producers *added = allocate(sizeof(*added));
	*added = (struct family_producers){family, json_new_object(), json_new_object(), producers->of_all,
	                                   producers->families};
	return producers->families = added;
}

struct generator
producers_generator(struct producers *producers, const char *family)
{
	return of_family(producers, family)->generator;
}

bool
producers_drop(struct producers *producers, const char *family, const char *node, const char *why)
{
	struct family_producers *own = of_family(producers, family);
	json *left = json_new_array();
	bool was_producer = false;

	JSON_EACH_KEY (type, producer, own->generator.producers) {
		if (!same(json_string(producer, "node"), node))
			continue;
		/* Its first way, and the first maker, are the likeliest to be of use. */
		if (!json_has(own->lost_types, type))
			json_set_string(own->lost_types, type, why);
		was_producer = true;
	}
	json *ways = json_copy(own->generator.ways);
	int way = (int)json_number(ways, node) + 1;
	while (was_producer && way <= WAY_CONNECTED && !generator_has_way(&own->generator, node, family, way))
		way++;
	if (was_producer && way <= WAY_CONNECTED) {
		json_set_number(ways, node, way);
	} else if (was_producer) {
		json_set_flag(own->dropped, node, true);
		JSON_EACH (each, producers->nodes)
			if (!json_has(own->dropped, json_as_string(each)))
				json_add(left, json_share(each));
		own->generator = generator_open(producers->of_all.object_info, left, producers->of_all.fixed);
	}
	own->generator.ways = ways;
	return was_producer;
}

const char *
producers_why_lost(struct producers *producers, const char *family, const char *type)
{
	return json_string(of_family(producers, family)->lost_types, type);
}
