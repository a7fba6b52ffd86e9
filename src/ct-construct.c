/* ct-construct: construct each of the pack's nodes inside the server. */
#include "base/text.h"
#include "judge/construction.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/witness_query.h"

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-construct", "", "Construct each of the pack's nodes inside the server.",
	                        0, 0, options},
	          argc, argv);
	const json *registration = step_need(LEVEL_REGISTRATION);
	struct step *step = step_begin(LEVEL_INSTANTIATION);
	json *nodes = json_get(registration, "nodes"), *object_info = json_load(run_path("object_info.json"));
	struct patience patience = {plan()->constructor_timeout, "[test] constructor_timeout"};

	if (!json_count(nodes))
		return step_skip("the pack has no nodes");
	if (!json_flag(registration, "witness"))
		return step_skip("nodes are constructed by the witness, which this server does not have");
	json *broken = json_set(step->facts, "broken_nodes", json_new_array());
	JSON_EACH (node, nodes) {
		json *account = witness_query("/ct/construct", json_text(node), patience);
		size_t first = json_count(step->findings);
		judge_construction(json_as_string(node), account, object_info, plan()->pack.name,
		                   step->findings);
		for (size_t i = first; i < json_count(step->findings); i++)
			if (finding_is_error(json_at(step->findings, i)) &&
			    !json_includes(broken, json_as_string(node)))
				json_add(broken, json_share(node));
		if (json_has(json_at(step->findings, first), "traceback"))
			say("%s", text_trim(json_string(account, "traceback")));
		json_free(account);
	}
	json_set_number(step->facts, "nodes_tried", (double)json_count(nodes));
	return step_finish();
}
