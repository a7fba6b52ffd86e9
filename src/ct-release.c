/* ct-release: explain how the pack from the registry differs from its checkout. */
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "install/archive.h"
#include "release/manifest.h"
#include "release/names.h"
#include "release/publish_check.h"
#include "release/unshipped.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"

#define READ_SECONDS 300

static const json *
read_references(const char *python)
{
	struct capture said = {0};
	struct command reader = {
	    .argv = WORDS(python, "-I", "-B", home_data("tools/read_references.py")),
	    .folder = plan()->pack.dir,
	};

	if (proc_run(&reader, READ_SECONDS, &said) != 0)
		die(EXIT_TOOL, "cannot read the pack's Python: the reader %s: %s", said.ending,
		    text_last_lines(buf_text(&said.err), 1));
	return json_parse_lines(said.out.data, said.out.length);
}

static const char *
describe_failure(struct step_result step)
{
	return step.status == STATUS_FAIL
	           ? strf("%s\n%s\n", step.error, json_string_or(step.facts, "traceback", ""))
	           : "";
}

int
main(int argc, char **argv)
{
	bool listing = false;
	const struct cli_option options[] = {
	    RUNDIR_OPTION,
	    {'l', "list", NULL, "print the files of the archive, and check nothing", .flag = &listing},
	    {0}};

	cli_parse(
	    &(struct cli){"ct-release", "", "Check the pack as the registry would ship it.", 0, 0, options},
	    argc, argv);
	struct list shipped = archive_files();
	if (listing) {
		LIST_EACH (file, shipped)
			puts(file);
		return EXIT_PASSED;
	}
	if (!(plan()->levels & LEVEL_BIT(LEVEL_RELEASE)))
		die(EXIT_USAGE, "the plan has no release level, so the checkout is what was installed; add "
		                "it to [test] levels and run ct-init");
	struct step_result install = step_load(LEVEL_INSTALL), registration = step_load(LEVEL_REGISTRATION);
	if (install.status != STATUS_FAIL && registration.status != STATUS_FAIL)
		step_need(LEVEL_REGISTRATION);
	struct step *step = step_begin(LEVEL_RELEASE);
	if (plan_is_attached())
		return step_skip("a server that is not ct's own has the pack as it was installed there");
	const struct installation *installed = installation_load(install.facts);
	const char *python = installed->python ? installed->python : need_program("python3");
	struct review review = {
	    .findings = step->findings,
	    .shipped = shipped,
	    .install = installed,
	    .references = read_references(python),
	    .modules = json_get(registration.facts, "modules"),
	    .failures = strf("%s%s", describe_failure(install), describe_failure(registration)),
	};
	unshipped_check(&review);
	names_check(&review);
	manifest_check(&review);
	publish_check(step, python);
	json_set_number(step->facts, "files", (double)shipped.count);
	if (*review.failures)
		return step_skip(strf("%s failed, and the archive does not show why",
		                      install.status == STATUS_FAIL ? "install" : "registration"));
	say("the registry would ship %zu file%s, as %s", shipped.count, plural(shipped.count),
	    plan()->pack.name);
	return step_finish();
}
