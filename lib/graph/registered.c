#include "graph/registered.h"

#include "run/rundir.h"
#include "run/step.h"

json *
registered_schemas(void)
{
	static json *schemas;

	if (!schemas)
		schemas = json_load(run_path("object_info.json"));
	if (!json_is_object(schemas))
		die(EXIT_USAGE, "%s has no object_info.json; run ct-register first", rundir_name);
	return schemas;
}

json *
registered_schema(const char *type)
{
	return json_get(registered_schemas(), type);
}

bool
is_pack_node(const char *type)
{
	static const json *facts;

	if (!facts)
		facts = step_need(LEVEL_REGISTRATION);
	return json_includes(json_get(facts, "nodes"), type);
}
