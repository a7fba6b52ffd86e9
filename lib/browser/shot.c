#include "browser/shot.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "browser/scene.h"
#include "picture/thumbnail.h"
#include "run/finding.h"
#include "run/mailbox.h"
#include "run/rundir.h"
#include "run/status.h"

bool
shot_is_possible(const struct planned_workflow *workflow)
{
	return file_exists(job_path(workflow->name, "workflow.json"));
}

/* The workflow as it ended or, with no verdict, as it was saved. */
static json *
describe_scene(const struct planned_workflow *workflow, const struct verdict *verdict)
{
	const char *name = workflow->name;
	json *history = verdict ? json_load(job_path(name, "history.json")) : NULL;
	json *scene = scene_of(workflow, verdict != NULL);

	if (verdict)
		scene_add_ending(scene, verdict, json_get(history, verdict->prompt_id));
	json_free(history);
	return scene;
}

/* NULL, or why the capture is of no use. */
static const char *
save_picture(const struct planned_workflow *workflow, const char *capture, const char *file)
{
	struct buf png = {0}, text = {0};
	struct picture picture;

	file_read(capture, JSON_MAX_BYTES, &png);
	const char *flaw = picture_decode(&png, &picture);
	if (!flaw && picture_is_blank(&picture))
		flaw = "it is blank";
	if (!flaw) {
		file_read(job_path(workflow->name, "workflow.json"), JSON_MAX_BYTES, &text);
		picture_save_with_json(run_path("%s", file), &png,
		                       workflow->format == WORKFLOW_API ? "prompt" : "workflow",
		                       buf_text(&text));
		thumbnail_save(file, &picture);
	}
	free(picture.pixels);
	buf_free(&text);
	buf_free(&png);
	return flaw ? strf("the browser's picture was refused: %s", flaw) : NULL;
}

static void
add_warning(json *shot, const struct planned_workflow *workflow, const char *rule, const char *message)
{
	json *finding = finding_add(json_get(shot, "findings"), SEVERITY_WARNING, rule, "%s", message);

	finding_locate(finding, workflow->file, 0);
}

static json *
ask_browser(const struct planned_workflow *workflow, const struct verdict *verdict, const char *capture)
{
	json *request = mailbox_request("shoot");

	json_set(request, "input", describe_scene(workflow, verdict));
	json_set(request, "outputs", verdict ? scene_files(workflow->name, verdict->outputs) : NULL);
	json_set_string(request, "file", capture);
	return browser_ask(workflow->name, request);
}

json *
shot_take(const struct planned_workflow *workflow, const struct verdict *verdict)
{
	const char *file = strf("screenshots/%s%s.png", workflow->name, verdict ? "_executed" : "");
	const char *capture = live_path("%ld.png", (long)getpid());
	json *reply = shot_is_possible(workflow) ? ask_browser(workflow, verdict, capture) : NULL;
	json *record = json_new_object();
	const char *error = !reply                     ? "the file is not a workflow that the page could show"
	                    : json_has(reply, "error") ? json_string(reply, "error")
	                                               : save_picture(workflow, capture, file);

	file_remove(capture);
	json_set_string(record, "screenshot", error ? NULL : file);
	json_set(record, "findings", json_new_array());
	if (error) {
		if (reply)
			fault_set(record, fault_of_failed(reply));
		json_set_string(record, "error", error);
		add_warning(record, workflow, "screenshot-failed", strf("no screenshot: %s", error));
	}
	JSON_EACH (flaw, error ? NULL : json_get(reply, "flaws"))
		add_warning(record, workflow, "screenshot-incomplete", json_as_string(flaw));
	json_free(reply);
	return record;
}
