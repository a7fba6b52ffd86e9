#include "report/github.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/text.h"
#include "report/failure.h"
#include "report/summary.h"
#include "report/wording.h"
#include "run/finding.h"
#include "run/verdict.h"

/* Of each severity: GitHub shows no more for one step. */
#define MAX_ANNOTATIONS 10

struct annotator {
	enum severity severity;
	const char *pack_folder;
	struct list printed;
};

static const char *
escaped(const char *text, const char *special)
{
	struct buf out = {0};

	for (const char *at = text_without_ci_commands(text_printable(text, strlen(text))); *at; at++)
		buf_printf(&out, strchr(special, *at) ? "%%%02X" : "%c", *at);
	return buf_text(&out);
}

#define PROPERTY(text) escaped(text, "%\n:,")
#define MESSAGE(text) escaped(text, "%\n")

/* NULL for a file that is not in the checkout, such as one of a pack that we cloned. */
static const char *
in_workspace(const char *pack_folder, const char *file)
{
	const char *workspace = environment("GITHUB_WORKSPACE");

	if (!workspace || !file || (*file != '/' && !pack_folder))
		return NULL;
	return path_within(path_absolute(*file == '/' ? file : strf("%s/%s", pack_folder, file)),
	                   path_absolute(workspace));
}

static void
annotate(struct annotator *annotator, const char *path, long line, const char *title, const char *message)
{
	if (annotator->printed.count == MAX_ANNOTATIONS)
		return;
	const char *file = in_workspace(annotator->pack_folder, path);
	struct list lines = first_lines(message);
	struct buf command = {0};

	buf_printf(&command, "::%s ", severity_name(annotator->severity));
	if (file)
		buf_printf(&command, "file=%s,", PROPERTY(file));
	if (file && line >= 1)
		buf_printf(&command, "line=%ld,", line);
	buf_printf(&command, "title=%s::%s", PROPERTY(one_line(title)), MESSAGE(list_join(&lines, "\n")));
	if (list_has(&annotator->printed, command.data))
		return;
	list_add(&annotator->printed, command.data);
	puts(command.data);
}

/* Those of one severity that have a place. Returns whether there are any. */
static bool
annotate_findings(struct annotator *annotator, const json *entry)
{
	bool found = false;

	FINDING_EACH (finding, json_get(entry, "findings")) {
		if (finding.severity != annotator->severity || !finding.file)
			continue;
		found = true;
		annotate(annotator, finding.file, finding.line,
		         strf("%s [%s]", json_string_or(entry, "name", ""), finding.rule), finding.message);
	}
	return found;
}

static void
annotate_errors(const json *results, const char *pack_folder)
{
	struct annotator errors = {.severity = SEVERITY_ERROR, .pack_folder = pack_folder};
	struct failures failures = failures_of_run(results);

	if (json_flag(results, "unfinished"))
		annotate(&errors, NULL, 0, "ct", wording_line(results));
	for (size_t i = 0; i < failures.count; i++) {
		const struct failure *failure = &failures.items[i];
		struct ending at = ending_load(failure->entry);
		/* A workflow that names no file of code is annotated in its own. */
		const char *source = json_string(failure->entry, "source");
		if (!failure->is_packs)
			annotate(&errors, NULL, 0, strf("%s (not the pack's fault)", failure->title),
			         failure->causes);
		else if (json_has(failure->entry, "source") || !annotate_findings(&errors, failure->entry))
			annotate(&errors, text_or(at.file, source), at.file ? at.line : 0, failure->title,
			         failure->causes);
	}
}

static void
annotate_warnings(const json *results, const char *pack_folder)
{
	struct annotator warnings = {.severity = SEVERITY_WARNING, .pack_folder = pack_folder};

	JSON_EACH (level, json_get(results, "levels"))
		annotate_findings(&warnings, level);
	JSON_EACH (workflow, json_get(results, "workflows"))
		annotate_findings(&warnings, workflow);
}

/* A container may get the runner's variables without its files, and that is no reason to fail a run. */
static void
append_summary(const char *text)
{
	const char *path = environment("GITHUB_STEP_SUMMARY");

	if (!path)
		return;
	int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);

	if (fd < 0 || !write_all(fd, text, strlen(text)))
		warn("cannot add to the job summary, %s:", path);
	if (fd >= 0)
		close(fd);
}

static bool
is_on_github(void)
{
	return same(environment("GITHUB_ACTIONS"), "true");
}

void
github_tell_error(const char *title, const char *message, const char *file, long line)
{
	static struct annotator errors = {.severity = SEVERITY_ERROR};

	if (!is_on_github())
		return;
	append_summary(strf("\n%s", summary_of_error(title, message)));
	annotate(&errors, file, line, title, message);
	fflush(stdout);
}

void
github_tell(const json *results, const char *pack_folder)
{
	if (!is_on_github())
		return;
	append_summary(strf("\n%s", summary_text(results)));
	annotate_errors(results, pack_folder);
	annotate_warnings(results, pack_folder);
	fflush(stdout);
}
