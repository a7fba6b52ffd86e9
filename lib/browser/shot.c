#include "browser/shot.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "browser/browser.h"
#include "browser/scene.h"
#include "run/finding.h"
#include "run/mailbox.h"
#include "run/rundir.h"
#include "run/status.h"
#include "run/thumbnail.h"

static char *
screenshot_name(const char *name, bool executed)
{
	return strf("screenshots/%s%s.png", name, executed ? "_executed" : "");
}

bool
shot_is_possible(const struct planned_workflow *workflow)
{
	return file_exists(job_path(workflow->name, "workflow.json"));
}

/* The workflow as it ended or, with no verdict, as it was saved. */
static json *
describe_scene(const struct planned_workflow *workflow, json *verdict)
{
	const char *name = workflow->name;
	json *history = verdict ? json_load(job_path(name, "history.json")) : NULL;
	json *scene = scene_of(workflow, verdict != NULL);

	if (verdict)
		scene_add_ending(scene, verdict, json_get(history, json_string(verdict, "prompt_id")));
	json_free(history);
	return scene;
}

/* NULL, or why the capture is of no use. */
static const char *
publish(const struct planned_workflow *workflow, const char *capture, const char *screenshot)
{
	const char *name = workflow->name;
	struct buf png = {0}, text = {0};
	struct picture picture;

	file_read(capture, JSON_MAX_BYTES, &png);
	const char *flaw = picture_decode(&png, &picture);
	if (!flaw && picture_is_blank(&picture))
		flaw = "it is blank";
	if (!flaw) {
		file_read(job_path(name, "workflow.json"), JSON_MAX_BYTES, &text);
		picture_save_with_json(run_path("%s", screenshot), &png,
		                       workflow->format == WORKFLOW_API ? "prompt" : "workflow",
		                       buf_text(&text));
		thumbnail_save(screenshot, &picture);
	}
	free(picture.pixels);
	buf_free(&png);
	buf_free(&text);
	return flaw ? strf("the browser's picture was refused: %s", flaw) : NULL;
}

static void
add_warning(json *shot, const struct planned_workflow *workflow, const char *rule, const char *message)
{
	json *finding = finding_add(json_get(shot, "findings"), SEVERITY_WARNING, rule, "%s", message);

	finding_locate(finding, workflow->file, 0);
}

static const char *
photograph(json *shot, const struct planned_workflow *workflow, json *verdict, const char *screenshot)
{
	char *capture = live_path("%ld.png", (long)getpid());
	json *request = mailbox_request("shoot");

	json_set(request, "input", describe_scene(workflow, verdict));
	json_set(request, "outputs", verdict ? scene_files(workflow->name, verdict) : NULL);
	json_set_string(request, "file", capture);
	json *reply = browser_ask(workflow->name, request);
	const char *error = json_has(reply, "error") ? copy_string(json_string(reply, "error"))
	                                             : publish(workflow, capture, screenshot);
	if (error)
		fault_set(shot, fault_of_failed(reply));
	JSON_EACH (flaw, error ? NULL : json_get(reply, "flaws"))
		add_warning(shot, workflow, "screenshot-incomplete", json_as_string(flaw));
	file_remove(capture);
	free(capture);
	json_free(reply);
	return error;
}

json *
shot_take(const struct planned_workflow *workflow, json *verdict)
{
	const char *screenshot = screenshot_name(workflow->name, verdict != NULL);
	json *shot = json_new_object();

	json_set(shot, "screenshot", NULL);
	json_set(shot, "findings", json_new_array());
	const char *error = shot_is_possible(workflow)
	                        ? photograph(shot, workflow, verdict, screenshot)
	                        : "the file is not a workflow that the page could show";
	if (error) {
		json_set_string(shot, "error", error);
		add_warning(shot, workflow, "screenshot-failed", strf("no screenshot: %s", error));
	} else {
		json_set_string(shot, "screenshot", screenshot);
	}
	return shot;
}
