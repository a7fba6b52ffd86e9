/* ct-api: check that what the pack uses of ComfyUI, Python and its libraries exists. */
#include "api/checker.h"
#include "api/history.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "base/toml.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/witness_query.h"

#define HISTORY_SECONDS 20

/* Looking a name up imports libraries, and one of them may end the server. */
static json *
ask(const char *route, json *question, const char *key)
{
	json *answer = witness_query(route, json_text(question),
	                             (struct patience){plan()->boot_timeout, "[test] boot_timeout"});

	if (!json_has(answer, key))
		die(EXIT_TOOL, "reading the pack %s", json_string_or(answer, "mishap", "gave no answer"));
	return json_get(answer, key);
}

static const char *
oldest_admitted(void)
{
	char *error;
	const char *path = strf("%s/pyproject.toml", plan()->pack.dir);
	struct buf text = {0};
	bool may_say =
	    file_read(path, TOML_MAX_MIB * MIB, &text) && contains(buf_text(&text), "requires-python");

	return oldest_python(
	    may_say ? json_string(json_get(toml_load(path, &error), "project"), "requires-python") : NULL);
}

static bool
is_about_python(json *document)
{
	return api_fact_load(document).kind == API_STANDARD || api_fact_load(document).kind == API_SYNTAX;
}

/* What the checker no longer minds on the newest Python is a matter of versions. */
static void
compare_with_newest(const struct installation *install, json *facts)
{
	struct list files = {0};

	JSON_EACH (fact, facts)
		if (is_about_python(fact) && !list_has(&files, api_fact_load(fact).file))
			list_add(&files, api_fact_load(fact).file);
	const json *remaining = checker_suspects(install, &files, strf("3.%d", NEWEST_CHECKED_MINOR));
	JSON_EACH (document, facts) {
		struct api_fact fact = api_fact_load(document);
		bool remains = !is_about_python(document);
		JSON_EACH (suspect, remains ? NULL : remaining)
			remains |= same(json_string(suspect, "file"), fact.file) &&
			           json_object_equal(json_get(suspect, "begin"), json_get(document, "begin"));
		json_set_flag(document, "is_in_newest", !remains);
	}
}

static void
add_history(const struct installation *install, json *facts)
{
	const char *repository = plan()->comfyui_source;
	double deadline = clock_now() + HISTORY_SECONDS;
	json *known = json_new_object();

	JSON_EACH (document, repository && install->comfyui_commit && is_folder(repository) ? facts : NULL) {
		struct api_fact fact = api_fact_load(document);
		if (fact.defined_in && !json_has(known, fact.name) && clock_now() < deadline)
			json_set_string(known, fact.name,
			                history_of(repository, install->comfyui_commit, &fact));
		json_set_string(document, "history", json_string(known, fact.name));
	}
}

static int
check(struct step *step, struct step_result registration)
{
	const struct installation *install = installation_need();
	json *question = json_new_with("pack", path_base(install->pack_dir));
	struct list files = json_strings(ask("/ct/api/files", question, "files"));
	const char *oldest = oldest_admitted();

	json_set_number(step->facts, "files", (double)files.count);
	json_set_string(step->facts, "oldest_python", oldest);
	if (!install->type_checker)
		json_add_string(
		    json_set(step->facts, "unchecked", json_new_array()),
		    "the names and calls in code that never ran: the type checker ty could not be installed");
	json_set(question, "suspects",
	         install->type_checker ? checker_suspects(install, &files, oldest) : json_new_array());
	json *facts = ask("/ct/api/examine", question, "facts");
	compare_with_newest(install, facts);
	add_history(install, facts);
	judge_api(&(struct api_evidence){facts, json_load(run_path("object_info.json")), oldest,
	                                 registration.findings},
	          step->findings);
	if (registration.status != STATUS_PASS)
		return step_skip("registration failed, so only a part of the pack could be checked");
	return step_finish();
}

int
main(int argc, char **argv)
{
	const struct cli_option options[] = {RUNDIR_OPTION, {0}};

	cli_parse(&(struct cli){"ct-api", "",
	                        "Check that what the pack uses of ComfyUI, Python and its libraries exists.",
	                        0, 0, options},
	          argc, argv);
	plan();
	struct step_result registration = step_load(LEVEL_REGISTRATION);
	if (registration.status != STATUS_FAIL && step_load(LEVEL_INSTALL).status != STATUS_FAIL)
		step_need(LEVEL_REGISTRATION);
	struct step *step = step_begin(LEVEL_API);
	if (plan_is_attached())
		return step_skip(
		    "the source and environment of a server that is not ct's own cannot be read");
	if (!json_flag(registration.facts, "witness"))
		return step_skip("names are looked up by the witness, which has not started");
	return check(step, registration);
}
