#include "base/file.h"
#include "base/text.h"
#include "run/keeper.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/simulated_gpu.h"
#include "run/step.h"
#include "server/registered_nodes.h"

#define SOURCE_BYTES (16 * MIB)

/* The release level has its own word on these. */
static void
warn_of_untracked(const struct step *step)
{
	struct list imported = {0};

	JSON_EACH_KEY (name, file, json_get(step->facts, "modules"))
		if (json_as_string(file) && !list_has(&imported, json_as_string(file)))
			list_add(&imported, json_as_string(file));
	struct list untracked =
	    plan_tests_release() ? (struct list){0} : pack_untracked(plan()->pack.dir, &imported);
	LIST_EACH (file, untracked)
		finding_locate(finding_add(step->findings, SEVERITY_WARNING, "untracked-import",
		                           "the pack imports this file, which git does not track, so users "
		                           "will not get it; git add it"),
		               file, 0);
}

static void
boot_and_judge(struct step *step, const json *nodes_before)
{
	struct server server = server_try_start();

	if (server.state != SERVER_READY && !server.ending)
		die(EXIT_TOOL, "the server's keeper has died; see %s/session.log", rundir_name);
	struct registration evidence = registered_nodes_fetch(&server, installation_need());
	/* A page that is open still has the nodes of the earlier boot. */
	if (nodes_before && !json_object_equal((json *)nodes_before, evidence.object_info))
		keeper_stop(KEEPER_BROWSER);
	evidence.has_gpu = plan()->cuda;
	const char *our_failure = judge_registration(&evidence, step->findings, step->facts);
	if (our_failure)
		die(EXIT_TOOL, "%s", our_failure);
}

static bool
pack_mentions_cuda(void)
{
	struct list files = pack_files(plan()->pack.dir);
	bool mentions = false;

	LIST_EACH (file, files) {
		struct buf text = {0};
		mentions =
		    mentions || (ends_with(file, ".py") &&
		                 file_read(strf("%s/%s", plan()->pack.dir, file), SOURCE_BYTES, &text) &&
		                 contains(buf_text(&text), "cuda"));
		buf_free(&text);
	}
	return mentions;
}

/* It is the control: if the pack loads there, a GPU was all that it lacked. */
static void
try_simulated_gpu(struct step *step, const json *nodes_before)
{
	const struct step on_cpu = *step;
	const json *failure = json_get(step->facts, "may_need_gpu");

	if (!failure || !(plan()->levels & LEVEL_BIT(LEVEL_GPU)) ||
	    !(json_has(step->facts, "need") || pack_mentions_cuda()))
		return;
	step->findings = json_new_array();
	step->facts = json_new_object();
	json_set_flag(step->facts, LOADS_ONLY_ON_GPU, true);
	server_ask_keeper("start");
	if (server_look().state == SERVER_READY)
		boot_and_judge(step, nodes_before);
	bool is_unclear = !json_count(step->findings) && !json_has(step->facts, "need");
	if (json_count(json_get(step->facts, "nodes")))
		json_add(step->findings, json_copy(failure));
	else if (is_unclear || finding_of_same_cause(on_cpu.findings, json_at(step->findings, 0)) ||
	         (json_has(on_cpu.facts, "need") && json_has(step->facts, "may_need_gpu")))
		*step = on_cpu;
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-register", "", "Boot ComfyUI and check that the pack's nodes register.",
	                        0, 0, options},
	          argc, argv);
	installation_need();
	struct step *step = step_begin(LEVEL_REGISTRATION);
	const json *nodes_before = json_load(run_path("object_info.json"));
	boot_and_judge(step, nodes_before);
	try_simulated_gpu(step, nodes_before);
	if (json_string(step->facts, "traceback") && !summary_follows())
		say("%s", text_trim(json_string(step->facts, "traceback")));
	warn_of_untracked(step);
	if (json_string(step->facts, "need") && !findings_sum_up(step->findings))
		return step_skip(json_string(step->facts, "need"));
	size_t count = json_count(json_get(step->facts, "nodes"));
	int code = step_finish();
	if (code == EXIT_PASSED)
		say("%s registers %zu node%s", plan()->pack.name, count, plural(count));
	return code;
}
