/* ct-hook: run the pack's own check and tests against the server. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/scrub.h"
#include "base/sys.h"
#include "base/text.h"
#include "custom/pytest.h"
#include "judge/traceback.h"
#include "protect/protection.h"
#include "run/placed_files.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/server.h"

#define KEPT_OUTPUT MIB
#define SHOWN_LINES 40

static const struct installation *install;

/* The installed copy, so that what the hook writes beside itself does not land in the author's folder. */
static const char *
pack_folder(void)
{
	return text_or(install->pack_dir, plan()->pack.dir);
}

static const char *
locate(const char *hook)
{
	const char *relative = path_within(hook, plan()->pack.dir);
	const char *copy = relative ? strf("%s/%s", pack_folder(), relative) : hook;

	return file_exists(copy) ? copy : hook;
}

/* Whether it is defined for us to call: it takes ctx, or the file never calls it. */
static bool
awaits_call(const char *source, const char *function)
{
	const char *call = strf("%s(", function);
	size_t mentions = 0;

	for (const char *at = source + 1; (at = strstr(at, call)); at++)
		mentions += strchr(" \t\n(", at[-1]) != NULL;
	return contains(source, strf("def %sctx", call)) ||
	       (mentions == 1 &&
	        (contains(source, strf("\ndef %s", call)) || contains(source, strf("\nasync def %s", call))));
}

static bool
is_python_hook(const char *hook)
{
	struct buf source = {0};

	if (!ends_with(hook, ".py"))
		return false;
	file_read(hook, JSON_MAX_BYTES, &source);
	bool is_script = access(hook, X_OK) == 0 && starts_with(source.data, "#!");
	return !is_script || awaits_call(source.data, "run") || awaits_call(source.data, "check");
}

static char *
describe_run(const char *hook, const char *url)
{
	json *run = json_new_object(), *paths = json_set(run, "paths", json_new_object());

	json_set_string(paths, "comfyui_dir", install->comfyui_dir);
	json_set_string(paths, "python", install->python);
	json_set_string(paths, "custom_nodes_dir", install->custom_nodes_dir);
	json_set_string(run, "hook", hook);
	json_set_string(run, "url", url);
	json_set_string(run, "node_dir", pack_folder());
	json_set_string(run, "output_base", rundir());
	json_carry(run, step_need(LEVEL_REGISTRATION), "nodes");
	return json_text(run);
}

static void
keep_the_end(struct capture *capture)
{
	if (capture->out.length > 2 * KEPT_OUTPUT)
		buf_consume(&capture->out, capture->out.length - KEPT_OUTPUT);
}

static struct list
environment_for(const char *url)
{
	struct list env = server_environment(install);

	list_extend(&env, WORDS(strf("CT_DIR=%s", rundir()), strf("CT_SERVER_URL=%s", url),
	                        "PYTHONDONTWRITEBYTECODE=1"));
	protection_add_settings(&env);
	return env;
}

static int
run_in_pack(const struct list *argv, const struct list *env, struct capture *capture)
{
	int code =
	    proc_run(&(struct command){.argv = argv->items, .folder = pack_folder(), .env = env->items},
	             plan()->timeout, capture);

	proc_kill_descendants();
	return code;
}

static int
run_hook(const char *hook, const char *url, struct capture *capture)
{
	const char *python = install->python;
	struct list env = environment_for(url), argv = {0};

	if (is_python_hook(hook)) {
		list_extend(&argv,
		            WORDS(python ? python : need_program("python3"), home_data("tools/run_hook.py")));
		capture->input = describe_run(hook, url);
		capture->input_length = strlen(capture->input);
	} else if (access(hook, X_OK) == 0) {
		list_add(&argv, hook);
	} else {
		die(EXIT_USAGE, "the hook %s is neither a .py file nor executable; chmod +x it",
		    path_base(hook));
	}
	return run_in_pack(&argv, &env, capture);
}

/* A hook is invited to leave files in the run directory. */
static bool
is_foreign(const struct tree_entry *entry)
{
	return strchr(entry->relative, '/') || (!rundir_records(entry->name) && *entry->name != '.');
}

static void
scrub_entry(const struct tree_entry *entry, void *unused)
{
	(void)unused;
	if (S_ISREG(entry->status.st_mode) && entry->status.st_nlink == 1 && !scrub_file(entry->path, false))
		warn("cannot check %s for secrets:", entry->path);
}

static void
note_failure(json *findings, const struct capture *capture, const char *output)
{
	const char *last_line = text_shorten(text_last_lines(output, 1), KIB);
	struct place place = traceback_blame(output, plan()->pack.name);
	const char *message = strf("the hook %s %s%s%s", path_base(plan()->custom), capture->ending,
	                           *last_line ? ": " : "", last_line);

	finding_append(
	    findings,
	    (struct finding){"hook-failed", SEVERITY_ERROR, message, place.file, place.line,
	                     .traceback = text_shorten(text_last_lines(output, SHOWN_LINES), 16 * KIB)});
}

static const char *
keep_output(const struct capture *capture, const char *file)
{
	const char *output = text_printable(capture->out.data, capture->out.length);

	file_write(run_path("%s", file), output, strlen(output));
	return output;
}

static void
check_hook(struct step *step, const char *url)
{
	struct capture capture = {.merge = true, .mask = true, .progress = keep_the_end};
	int code = run_hook(locate(plan()->custom), url, &capture);
	const char *output = keep_output(&capture, "hook.log");

	if (*output)
		say("%s", text_shorten(text_last_lines(output, SHOWN_LINES), 16 * KIB));
	if (code != 0)
		note_failure(step->findings, &capture, output);
}

static void
check_tests(struct step *step, const char *url)
{
	struct capture capture = {.merge = true, .mask = true, .progress = keep_the_end};
	struct list env = environment_for(url), argv = pytest_prepare(install, pack_folder(), &env);
	int code = run_in_pack(&argv, &env, &capture);

	keep_output(&capture, "pytest.log");
	pytest_judge(step, code, &capture);
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-hook", "", "Run the pack's own check and tests against the server.", 0, 0,
	                        options},
	          argc, argv);
	step_need(LEVEL_REGISTRATION);
	install = installation_need();
	struct step *step = step_begin(LEVEL_CUSTOM);
	if (!plan()->custom && !json_count(plan()->pytest))
		return step_skip("the config names no hook ([test] custom) and no tests ([test] pytest)");

	placed_files_set(NULL);
	const char *url = server_revive();
	protection_join(server_look().keeper);
	sys_adopt_orphans();
	if (plan()->custom)
		check_hook(step, url);
	if (json_count(plan()->pytest))
		check_tests(step, url);
	tree_walk((struct tree){rundir(), .wanted = is_foreign, .survives_signals = true}, scrub_entry, NULL);
	struct server server = server_look();
	if (server.state == SERVER_EXITED)
		finding_add(step->findings, SEVERITY_ERROR, "hook-crashed-server",
		            "during the hook, the server %s", server.ending);
	return step_finish();
}
