/* ct-construct: construct each of the pack's nodes inside the server. */
#include "base/text.h"
#include "judge/construction.h"
#include "run/cause.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/guard.h"
#include "server/witness_query.h"

static void
judge(struct step *step, const char *node, const json *account, const json *object_info)
{
	json *broken = json_get(step->facts, "broken_nodes");
	size_t first = json_count(step->findings);

	judge_construction(node, account, object_info, plan()->pack.name, step->findings);
	for (size_t i = first; i < json_count(step->findings); i++)
		if (finding_load(json_at(step->findings, i)).severity == SEVERITY_ERROR &&
		    !json_includes(broken, node))
			json_add_string(broken, node);
	if (finding_load(json_at(step->findings, first)).traceback && !summary_follows())
		say("%s", text_trim(json_string(account, "traceback")));
}

static void
construct(struct step *step, json *node, const json *object_info)
{
	struct patience patience = {plan()->constructor_timeout, "[test] constructor_timeout"};
	json *account = witness_query("/ct/construct", json_text(node), patience);
	const char *name = json_as_string(node);
	struct cause cause = cause_of(json_get(account, "chain"),
	                              (struct circumstances){plan()->pack.name, .has_gpu = plan()->cuda});
	bool was_stopped = guard_note_attempts(step->facts, strf("the constructor of %s", name));
	/* A missing pack has a finding of its own. */
	bool has_need = cause.kind == CAUSE_NEED && !cause.is_of_pack;

	if (has_need && !was_stopped)
		json_add_string(
		    json_get(step->facts, "unchecked"),
		    strf("the constructor of %s, which needs %s", name, cause_describe_need(cause)));
	if (!(was_stopped || has_need) || json_flag(account, "constructed") || cause.kind == CAUSE_DEFECT)
		judge(step, name, account, object_info);
	json_free(account);
}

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

	if (!json_count(nodes))
		return step_skip("the pack has no nodes");
	if (!json_flag(registration, "witness"))
		return step_skip("nodes are constructed by the witness, which this server does not have");
	json_set(step->facts, "broken_nodes", json_new_array());
	json_set(step->facts, "unchecked", json_new_array());
	JSON_EACH (node, nodes)
		construct(step, node, object_info);
	json_set_number(step->facts, "nodes_tried", (double)json_count(nodes));
	return step_finish();
}
