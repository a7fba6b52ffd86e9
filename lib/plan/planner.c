#include "plan/planner.h"

#include <regex.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/git.h"
#include "base/home.h"
#include "base/secret.h"
#include "base/sys.h"
#include "base/text.h"
#include "base/toml.h"
#include "plan/config_reader.h"
#include "plan/contents.h"
#include "plan/expectation.h"
#include "plan/since.h"
#include "plan/waivers.h"
#include "run/job.h"
#include "run/private.h"
#include "run/rundir.h"

#define DEFAULT_COMFYUI "https://github.com/Comfy-Org/ComfyUI"
#define RELEASE "[0-9]+\\.[0-9]+[0-9a-z.+]*"

struct planner {
	const struct run_options *options;
	const struct pack *pack;
	struct config config;
	const char *config_name;
	enum lane lane;
	struct list warnings;
	json *plan;
	json *private_indices, *pack_vars;
};

static void
warn_of_misnamed_config(struct planner *planner)
{
	struct list names = folder_names(planner->pack->dir);

	LIST_EACH (name, names)
		if (is_nearly_config_name(name) && !is_folder(strf("%s/%s", planner->pack->dir, name)))
			list_add(
			    &planner->warnings,
			    strf("%s is not read, so the defaults apply; rename it to " CONFIG_FILE, name));
}

static void
read_config(struct planner *planner)
{
	const char *named = planner->options->config;
	const char *path = named ? named : strf("%s/" CONFIG_FILE, planner->pack->dir);
	json *document = NULL;
	char *error = NULL;

	planner->config_name = named ? named : CONFIG_FILE;
	if (named && (!file_exists(path) || is_folder(path)))
		die(EXIT_USAGE, "-c: there is no file %s; name a TOML file, or drop -c", path);
	if (file_exists(path))
		document = toml_load(path, &error);
	else
		warn_of_misnamed_config(planner);
	if (error)
		die(EXIT_USAGE, "%s: %s; correct the file, see comfy-test.toml(5)", planner->config_name,
		    error);
	planner->config = config_read(document);
	if (planner->config.error)
		die(EXIT_USAGE, "%s: %s", planner->config_name, planner->config.error);
	LIST_EACH (warning, planner->config.warnings)
		list_add(&planner->warnings, strf("%s: %s", planner->config_name, warning));
	json_set_string(planner->plan, "config_file", document ? path_absolute(path) : NULL);
	const char *settings = json_count(document) ? json_text(document) : "";
	json_set_string(planner->plan, "config_digest", text_digest(settings, strlen(settings)));
}

static void
plan_lane(struct planner *planner)
{
	const struct config *config = &planner->config;
	struct list claimed = lane_names(config->claimed);
	enum lane lane = lane_named(strf("%s-%s", sys_platform(), planner->options->cuda ? "cuda" : "cpu"));

	if (lane == LANE_NONE)
		die(EXIT_USAGE, "%s has no CUDA lane; drop --cuda and COMFY_TEST_CUDA", sys_platform());
	if ((claimed.count && !(config->claimed & LANE_BIT(lane))) || (config->disclaimed & LANE_BIT(lane)))
		list_add(&planner->warnings,
		         strf("%s does not claim this machine's lane, %s; testing it anyway",
		              planner->config_name, lane_name(lane)));
	planner->lane = lane;
	json_set_string(planner->plan, "lane", lane_name(lane));
	json_set_string(planner->plan, "platform", sys_platform());
	json_set(planner->plan, "claimed_lanes", json_new_strings(&claimed));
}

static bool
matches(const char *text, const char *pattern)
{
	regex_t compiled;

	if (regcomp(&compiled, strf("^(%s)$", pattern), REG_EXTENDED | REG_NOSUB) != 0)
		die(EXIT_TOOL, "cannot compile the pattern %s", pattern);
	bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
	regfree(&compiled);
	return found;
}

/* Versions end up as arguments of git and uv, where anything else would fail late and obscurely. */
static const char *
version(const struct planner *planner, const char *key, const char *override, const char *configured,
        const char *pattern, const char *form)
{
	const char *chosen = override ? override : configured;
	const char *origin =
	    override ? "the option or variable that overrides" : strf("%s:", planner->config_name);

	if (chosen && !matches(chosen, pattern))
		die(EXIT_USAGE, "%s [test] %s must be %s, not \"%s\"", origin, key, form, chosen);
	return chosen;
}

static const char *
comfyui_source(struct planner *planner)
{
	const char *source = planner->options->comfyui;

	if (!source || planner->options->server_url)
		return DEFAULT_COMFYUI;
	if (is_folder(source))
		return path_absolute(source);
	if (!source_is_remote(source))
		die(EXIT_USAGE,
		    "there is no folder %s; give --comfyui or CT_COMFYUI a git URL, or a folder of ComfyUI",
		    source);
	if (!same(source, git_public(source)))
		list_add(&planner->warnings,
		         "the plan keeps no credentials, so those in ComfyUI's URL are not used; "
		         "give them to git's credential helper, or in GH_TOKEN");
	return git_url(source);
}

static const char *
existing_python(const char *named)
{
	const char *python = named ? find_program(named) : NULL;

	if (named && !python)
		die(EXIT_USAGE, "cannot run %s; give --python or CT_PYTHON an environment's bin/python",
		    named);
	return python;
}

static void
plan_indices(struct planner *planner)
{
	json *public = json_set(planner->plan, "extra_pip_indices", json_new_array());

	LIST_EACH (index, planner->config.extra_pip_indices) {
		json_add_string(public, git_public(index));
		secret_add_urls(PRIVATE_INDICES_NAME, index);
		if (!same(index, git_public(index)))
			planner->private_indices = json_new_strings(&planner->config.extra_pip_indices);
	}
	json_set_flag(planner->plan, "index_credentials", planner->private_indices != NULL);
}

/* A workflow or a finding may quote one before the install, which reports the file's mistakes. */
static void
learn_pack_vars(struct planner *planner)
{
	const char *path = strf("%s/comfy-env.toml", planner->pack->dir);
	struct buf text = {0};
	char *error = NULL;

	if (file_read(path, MIB, &text) && contains(text.data, "env_vars"))
		planner->pack_vars = json_get(toml_load(path, &error), "env_vars");
	private_learn_variables(planner->pack_vars);
}

static void
plan_environment(struct planner *planner)
{
	const struct run_options *options = planner->options;
	const struct config *config = &planner->config;
	json *comfyui = json_set(planner->plan, "comfyui", json_new_object());
	json *python = json_set(planner->plan, "python", json_new_object());
	json *torch = json_set(planner->plan, "torch", json_new_object());

	json_set_string(comfyui, "source", comfyui_source(planner));
	json_set_string(comfyui, "version",
	                version(planner, "comfyui_version", options->comfyui_version, config->comfyui_version,
	                        "[^-[:space:]][^[:space:]]*", "latest, a tag, a branch or a commit"));
	json_set_string(json_set(planner->plan, "frontend", json_new_object()), "version",
	                version(planner, "frontend_version", options->frontend_version,
	                        config->frontend_version, "latest|" RELEASE, "X.Y.Z or latest"));
	json_set_string(python, "version",
	                version(planner, "python_version", environment("COMFY_TEST_PYTHON_VERSION"),
	                        config->python_versions.count ? config->python_versions.items[0] : NULL,
	                        RELEASE, "a version such as \"3.12\""));
	json_set_string(python, "existing", existing_python(options->python));
	json_set_string(torch, "version",
	                version(planner, "torch_version", options->torch_version, config->torch_version,
	                        "latest|" RELEASE "(/" RELEASE "/" RELEASE ")?",
	                        "X.Y.Z, latest, or the versions of torch/torchvision/torchaudio"));
	json_set_string(torch, "backend", options->torch_backend);
	plan_indices(planner);
	learn_pack_vars(planner);
}

/* As typed, or as copied from a browser's address bar. */
static const char *
server_url(const char *typed)
{
	if (!typed)
		return NULL;
	char *url = strf("%s%s", contains(typed, "://") ? "" : "http://", typed);
	size_t length = strcspn(url, "?#");

	if (!same(url, git_public(url)))
		die(EXIT_USAGE, "--server-url cannot hold credentials, which would be published with the "
		                "run; remove them");
	while (length && url[length - 1] == '/')
		length--;
	url[length] = '\0';
	if (!matches(url, "https?://[^/:[:space:]][^[:space:]]*"))
		die(EXIT_USAGE, "--server-url must be like http://127.0.0.1:8188, not \"%s\"", typed);
	return url;
}

static const char *
existing_path(const struct planner *planner, const char *key, const char *named)
{
	const char *path = *named == '/' ? named : strf("%s/%s", planner->pack->dir, named);

	if (!file_exists(path))
		die(EXIT_USAGE,
		    "%s: [test] %s names \"%s\", which does not exist; give its path within the pack",
		    planner->config_name, key, named);
	/* A link keeps its own name, by which workflows know it. */
	return is_folder(path) ? path_absolute(path)
	                       : strf("%s/%s", path_absolute(path_parent(path)), path_base(path));
}

static const char *
configured_models(const struct planner *planner)
{
	const char *named = planner->config.models, *home = environment("HOME");

	if (!named || planner->options->server_url)
		return NULL;
	const char *path = starts_with(named, "~/") && home ? strf("%s%s", home, named + 1)
	                   : *named == '/'                  ? named
	                                                    : strf("%s/%s", planner->pack->dir, named);
	if (!is_folder(path))
		die(EXIT_USAGE,
		    "%s: [test] models names \"%s\", which is no folder; name one laid out like ComfyUI's "
		    "models/, or give --models",
		    planner->config_name, named);
	return path;
}

static void
plan_paths(const struct planner *planner)
{
	const char *models = planner->options->models ? planner->options->models : configured_models(planner);
	const char *custom = planner->config.custom;

	if (models && !is_folder(models))
		die(EXIT_USAGE, "--models: there is no folder %s; name one laid out like ComfyUI's models/",
		    models);
	json_set_string(planner->plan, "server_url", server_url(planner->options->server_url));
	json_set_string(planner->plan, "models", models ? path_absolute(models) : NULL);
	json *inputs = json_set(planner->plan, "inputs", json_new_array());
	LIST_EACH (input, planner->config.inputs)
		json_add_string(inputs, existing_path(planner, "inputs", input));
	json_set_string(planner->plan, "custom", custom ? existing_path(planner, "custom", custom) : NULL);
	json *tests = json_set(planner->plan, "pytest", json_new_array());
	LIST_EACH (named, planner->config.pytest) {
		const char *path = path_within(existing_path(planner, "pytest", named), planner->pack->dir);
		if (!path)
			die(EXIT_USAGE, "%s: [test] pytest names \"%s\", which is outside the pack",
			    planner->config_name, named);
		json_add_string(tests, *path ? path : ".");
	}
}

static void
plan_settings(const struct planner *planner)
{
	const struct run_options *options = planner->options;
	const struct config *config = &planner->config;
	json *plan = planner->plan;

	json_set_flag(plan, "cuda", options->cuda);
	json_set_flag(plan, "novram", options->novram);
	json_set_flag(plan, "shots", !options->no_shots);
	json_set_flag(plan, "offline", options->offline);
	json_set_number(plan, "download_megabytes", config->download_megabytes);
	json_set_flag(plan, "fresh", options->fresh);
	json_set_flag(plan, "fail_fast", options->fail_fast);
	json_set_flag(plan, "repeat", config->repeat);
	json_set_number(plan, "res", config->res);
	json_set_number(plan, "timeout", config->timeout);
	json_set_number(plan, "boot_timeout", config->boot_timeout);
	json_set_number(plan, "install_timeout", config->install_timeout);
	json_set_number(plan, "constructor_timeout", config->constructor_timeout);
	json_set(plan, "expected_nodes", json_new_strings(&config->expected_nodes));
	json_set(plan, "lint_error", json_new_strings(&config->lint_error));
	json_set(plan, "lint_warning", json_new_strings(&config->lint_warning));
	json_set_number(plan, "coverage_threshold", config->coverage_threshold);
	json_set(plan, "coverage_inputs", config->coverage_inputs);
	json_set(plan, "javascript_namespaces", json_new_strings(&config->javascript_namespaces));
}

static void
plan_smoke(const struct planner *planner)
{
	const struct run_options *options = planner->options;
	const struct smoke_config *config = &planner->config.smoke;
	json *smoke = json_set(planner->plan, "smoke", json_new_object());

	json_set_string(smoke, "skip",
	                options->server_url        ? "it does not run on a server that is not ct's own"
	                : options->workflows.count ? "-W asks for workflows alone"
	                                           : NULL);
	json_set(smoke, "exclude", json_new_strings(&config->exclude));
	json_set(smoke, "inputs", config->inputs);
	json_set_number(smoke, "budget", config->budget);
	json_set_number(smoke, "timeout", config->timeout);
	json_set(smoke, "nodes", json_new_strings(&options->nodes));
	json_set_flag(smoke, "pdb", options->pdb);
	bool is_whole = !options->workflows.count && !options->nodes.count;
	json_set_number(planner->plan, "least_lines", is_whole ? planner->config.least_lines : 0);
	json_set_flag(planner->plan, "require_all_nodes", is_whole && planner->config.require_all_nodes);
}

static level_set
asked_levels(const struct planner *planner)
{
	const struct run_options *options = planner->options;
	level_set asked =
	    options->nodes.count ? LEVELS_WITH(runs_nodes) : config_levels(&planner->config, planner->lane);

	if (options->cuda || options->server_url)
		asked &= ~LEVEL_BIT(LEVEL_GPU);
	/* Nobody watches the old side's videos. */
	if (options->old_side && (asked & LEVEL_BIT(LEVEL_EXECUTION)))
		asked ^= LEVEL_BIT(LEVEL_EXECUTION) | LEVEL_BIT(LEVEL_EXECUTION_LIGHT);
	return options->since && !options->old_side ? asked | LEVEL_BIT(LEVEL_SINCE) : asked;
}

static void
plan_run_order(struct planner *planner)
{
	level_set asked = asked_levels(planner), resolved = level_resolve(asked);
	json *entries = json_set(planner->plan, "levels", json_new_array());
	bool executes = false;

	for (enum level level = 0; level < LEVEL_COUNT; level++) {
		if (!(resolved & LEVEL_BIT(level)))
			continue;
		json *entry = json_add(entries, json_new_object());
		json_set_string(entry, "name", levels[level].name);
		json_set_flag(entry, "implicit", !(asked & LEVEL_BIT(level)));
		executes |= levels[level].each_workflow != NULL;
	}
	if ((resolved & LEVEL_BIT(LEVEL_RELEASE)) && !planner->options->server_url)
		pack_take_registry_name(json_get(planner->plan, "pack"));
	json_set_flag(planner->plan, "default_levels", !config_lists_levels(&planner->config, planner->lane));
	if (planner->options->workflows.count && !executes)
		list_add(&planner->warnings,
		         "-W names a workflow, but no level runs it; add execution_light to [test] levels");
}

static struct choice
plan_workflows(struct planner *planner)
{
	struct request request = {
	    .pack = planner->pack->dir,
	    .project = json_string(json_get(planner->plan, "pack"), "project_name"),
	    .config = &planner->config,
	    .config_name = planner->config_name,
	    .lane = planner->lane,
	    .cuda = planner->options->cuda,
	    .tries_cuda = planner->config.stand_ins == CLAIM_YES && !planner->options->server_url,
	    .only = planner->options->workflows,
	    .shard = planner->options->shard,
	};
	struct choice choice = choice_make(&request, &planner->warnings);

	json_set_string(planner->plan, "execution_skip", choice.opt_out);
	json_set(planner->plan, "left_out", choice.left_out);
	json *shard = json_set(planner->plan, "shard", request.shard.count ? json_new_object() : NULL);
	if (shard) {
		json_set_number(shard, "index", (double)request.shard.index);
		json_set_number(shard, "count", (double)request.shard.count);
	}
	json *entries = json_set(planner->plan, "workflows", json_new_array());
	for (const struct workflow *workflow = choice.workflows; workflow < choice.workflows + choice.count;
	     workflow++) {
		json *entry = json_add(entries, json_new_object());
		const char *error = workflow->file.error;
		json_set_string(entry, "name", workflow->name);
		json_set_string(entry, "file", workflow->path);
		json_set_string(entry, "format", workflow_format_name(workflow->file.format));
		json_set_string(entry, "error", error ? strf("%s: %s", workflow->path, error) : NULL);
		json_set_flag(entry, "selected", !workflow->skip_reason);
		json_set_string(entry, "skip_reason", workflow->skip_reason);
		json_set_flag(entry, "in_view", workflow->in_view);
		json_set_flag(entry, "excluded", workflow->is_excluded);
		if (shard)
			json_set_number(entry, "shard", (double)workflow->shard);
	}
	return choice;
}

static void
plan_expectations(struct planner *planner)
{
	const struct config *config = &planner->config;
	json *workflows = json_get(planner->plan, "workflows");
	const char *error = expectations_plan(config->expectations, workflows);
	level_set executing = LEVEL_BIT(LEVEL_EXECUTION_LIGHT) | LEVEL_BIT(LEVEL_EXECUTION);

	if (error ||
	    (error = waivers_plan(config, workflows, json_set(planner->plan, "waivers", json_new_array()))))
		die(EXIT_USAGE, "%s: %s", planner->config_name, error);
	if ((json_count(config->expectations) || config->repeat) &&
	    !(config_levels(config, planner->lane) & executing))
		list_add(&planner->warnings,
		         strf("%s: no level runs the workflows, so %s; add execution_light to [test] levels",
		              planner->config_name,
		              config->repeat ? "repeat has no effect" : "[test.expect] has no run to check"));
	expectations_find_strays(planner->pack->dir, workflows, &planner->warnings);
}

/* NULL when it may have them. */
static const char *
why_no_stand_ins(const struct planner *planner, const struct workflow *workflow, const json *entry)
{
	if (workflow->skip_reason)
		return "it is not run here";
	if (planner->options->server_url)
		return "the server is not ct's own";
	if (planner->config.stand_ins == CLAIM_NO)
		return "[test.workflows] stand_ins is false";
	const json *expect = json_get(entry, "expect");
	if (expect && !(json_has(expect, "broken") && json_count(expect) == 1))
		return "[test.expect] has a table for it";
	if (is_folder(expectations_references(planner->pack->dir, workflow->name)))
		return "it has references";
	if (workflow->selected_by && planner->config.stand_ins != CLAIM_YES)
		return strf("%s selects it; stand_ins = true in that table allows them",
		            workflow->selected_by);
	return NULL;
}

static void
plan_stand_ins(const struct planner *planner, const struct choice *choice)
{
	const struct workflow *workflow = choice->workflows;

	JSON_EACH (entry, json_get(planner->plan, "workflows")) {
		const char *objection = why_no_stand_ins(planner, workflow, entry);
		json_set_flag(entry, "stand_ins", !objection);
		json_set_string(entry, "strict_because", objection);
		json_set_flag(entry, "for_cuda", workflow->is_for_cuda);
		workflow++;
	}
}

/* The reports may be written later, on another machine. */
static void
plan_origin(struct planner *planner)
{
	json *hardware = json_set(planner->plan, "hardware", json_new_object());
	struct utsname host;

	if (uname(&host) >= 0)
		json_set_string(hardware, "os", strf("%s-%s-%s", host.sysname, host.release, host.machine));
	json_set_string(hardware, "cpu", sys_cpu_model());
	json_set_flag(planner->plan, "watch", planner->options->watch);
	struct list rerun = run_options_repeat();
	json_set(planner->plan, "rerun", json_new_strings(&rerun));
	json_set_string(planner->plan, "run_url", environment("COMFY_TEST_RUN_URL"));
}

/* For a merge, which compares the shards of a run, and the lanes of a pack that has no commit. */
static void
plan_contents(const struct planner *planner)
{
	json *pack = json_get(planner->plan, "pack");
	bool is_compared =
	    planner->options->shard.count || (!json_get(pack, "commit") && find_program("git"));

	json_set(pack, "contents",
	         is_compared && !planner->options->dry_run ? contents_digest(planner->pack->dir) : NULL);
}

struct planned
planner_make(const struct run_options *options, const struct pack *pack)
{
	struct planner planner = {.options = options, .pack = pack, .plan = json_new_object()};

	/* Those of an earlier run would change the names of this one's masks. */
	secrets_reset();
	secret_exempt(pack->dir);
	json_set_number(planner.plan, "format", RUN_FORMAT);
	json_set_string(planner.plan, "ct_version", CT_VERSION);
	json_set_string(planner.plan, "timestamp", clock_timestamp());
	json_set(planner.plan, "pack", pack_describe(pack, &planner.warnings));
	plan_origin(&planner);
	json_set(planner.plan, "since",
	         options->since && !options->old_side ? since_describe(options, pack, &planner.warnings)
	                                              : NULL);
	read_config(&planner);
	plan_lane(&planner);
	plan_environment(&planner);
	plan_paths(&planner);
	plan_settings(&planner);
	plan_smoke(&planner);
	plan_run_order(&planner);
	struct choice choice = plan_workflows(&planner);
	plan_expectations(&planner);
	plan_stand_ins(&planner, &choice);
	plan_contents(&planner);
	if (options->old_side && !options->dry_run)
		since_take_old_code(planner.plan, options);
	json_set(planner.plan, "warnings", json_new_strings(&planner.warnings));
	return (struct planned){planner.plan, choice, planner.private_indices, planner.pack_vars};
}

void
planner_publish(const struct planned *planned)
{
	private_save(PRIVATE_INDICES, planned->private_indices);
	private_save(PRIVATE_PACK_VARS, planned->pack_vars);
	private_note_masked(true);
	for (size_t i = 0; i < planned->choice.count; i++) {
		const struct workflow *workflow = &planned->choice.workflows[i];
		if (workflow->file.text.length)
			file_write(job_path(workflow->name, "workflow.json"), workflow->file.text.data,
			           workflow->file.text.length);
	}
	private_note_masked(false);
	json_save(run_path("plan.json"), planned->plan);
}
