#include "cover/pack_nodes.h"

#include "base/file.h"
#include "base/home.h"
#include "base/script.h"
#include "base/text.h"
#include "install/uv.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

static struct pack_nodes
as_registered(const json *facts)
{
	const json *object_info = json_load(run_path("object_info.json"));
	struct list names = json_strings(json_get(facts, "nodes"));
	struct pack_nodes pack_nodes = {.nodes = json_new_object(), .registered = true};

	LIST_EACH (name, names)
		json_carry(json_set(pack_nodes.nodes, name, json_new_object()), json_get(object_info, name),
		           "input");
	return pack_nodes;
}

static struct pack_nodes
as_declared(void)
{
	struct capture said = {0};

	if (!is_folder(plan()->pack.dir))
		die(EXIT_USAGE, "the pack is no longer at %s; run ct-init again", plan()->pack.dir);
	script_run(
	    (struct script){.name = "tools/read_nodes.py",
	                    .argument = plan()->pack.dir,
	                    .purpose = "reading the pack's nodes",
	                    .python = find_program("uv") ? python_under_test() : plan()->python_existing},
	    &said);
	const json *answer = json_parse(buf_text(&said.out), said.out.length, NULL);
	if (!json_has(answer, "nodes"))
		die(EXIT_TOOL, "cannot read the answer of read_nodes.py: %s",
		    text_last_lines(said.out.data, 1));
	return (struct pack_nodes){json_get(answer, "nodes"), json_get(answer, "gap"), false};
}

struct pack_nodes
pack_nodes_read(void)
{
	struct step_result registration = step_load(LEVEL_REGISTRATION);

	if (registration.status == STATUS_PASS)
		return as_registered(registration.facts);
	return as_declared();
}
