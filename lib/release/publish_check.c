#include "release/publish_check.h"

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/plan.h"

#define RUFF_SECONDS 120

/* Those of comfy-cli 1.23. */
static const struct {
	const char *code, *subject, *remedy;
} ruff_rules[] = {
    {"S102", "exec()", "import or call the code"},
    {"S307", "eval()", "parse the text, as ast.literal_eval does"},
    {"E702", "statements joined by a semicolon", "give each its own line"},
};

/* ruff itself is run, since the pack's settings for it and its noqa comments count. NULL if that fails. */
static json *
run_ruff(const char *python, const char **failure)
{
	const char *uv = find_program("uv");
	struct list codes = {0};
	struct capture said = {0};

	*failure = "there is no uv to fetch ruff";
	if (!uv)
		return NULL;
	for (size_t i = 0; i < COUNT(ruff_rules); i++)
		list_add(&codes, ruff_rules[i].code);
	struct command command = {
	    .argv = WORDS(uv, "tool", "run", "--quiet", "--python", python, "ruff", "check", ".",
	                  "--no-cache", "--no-fix", "--no-fix-only", "--exit-zero", "--output-format=json",
	                  "--select", list_join(&codes, ",")),
	    .folder = plan()->pack.dir,
	    .env = WORDS("UV_HTTP_RETRIES=0", "RUFF_OUTPUT_FILE"),
	};
	int status = proc_run(&command, RUFF_SECONDS, &said);
	trace("ruff %s: %s", said.ending, buf_text(&said.err));
	*failure = strf("fetching and running ruff %s; see session.log", said.ending);
	return status == 0 ? json_parse(said.out.data, said.out.length, NULL) : NULL;
}

void
publish_check(struct step *step, const char *python)
{
	const char *failure;
	const json *reports = run_ruff(python, &failure);

	if (!reports)
		json_add_string(json_set(step->facts, "unchecked", json_new_array()),
		                strf("what `comfy node publish` warns of, since %s", failure));
	JSON_EACH (report, reports) {
		const char *file = path_within(json_string_or(report, "filename", ""), plan()->pack.dir);
		for (size_t i = 0; i < COUNT(ruff_rules); i++) {
			if (!same(json_string(report, "code"), ruff_rules[i].code))
				continue;
			json *finding = finding_add(
			    step->findings, SEVERITY_WARNING, "publish-warns",
			    "`comfy node publish` warns of %s, and says that it will refuse that; %s",
			    ruff_rules[i].subject, ruff_rules[i].remedy);
			finding_locate(finding, file, (long)json_number(json_get(report, "location"), "row"));
		}
	}
}
