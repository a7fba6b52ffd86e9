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
save_picture(const struct shot *shot)
{
	struct buf text = {0};
	struct picture picture;
	const char *flaw = picture_decode(&shot->png, &picture);

	if (!flaw && picture_is_blank(&picture))
		flaw = "it is blank";
	if (!flaw) {
		file_read(job_path(shot->workflow->name, "workflow.json"), JSON_MAX_BYTES, &text);
		picture_save_with_json(run_path("%s", shot->file), &shot->png,
		                       shot->workflow->format == WORKFLOW_API ? "prompt" : "workflow",
		                       buf_text(&text));
		thumbnail_save(shot->file, &picture);
	}
	free(picture.pixels);
	buf_free(&text);
	return flaw ? strf("the browser's picture was refused: %s", flaw) : NULL;
}

static void
add_warning(json *shot, const struct planned_workflow *workflow, const char *rule, const char *message)
{
	json *finding = finding_add(json_get(shot, "findings"), SEVERITY_WARNING, rule, "%s", message);

	finding_locate(finding, workflow->file, 0);
}

struct shot
shot_capture(const struct planned_workflow *workflow, const struct verdict *verdict)
{
	struct shot shot = {.workflow = workflow, .file = screenshot_name(workflow->name, verdict != NULL)};

	if (!shot_is_possible(workflow))
		return shot;
	char *capture = live_path("%ld.png", (long)getpid());
	json *request = mailbox_request("shoot");
	json_set(request, "input", describe_scene(workflow, verdict));
	json_set(request, "outputs", verdict ? scene_files(workflow->name, verdict->outputs) : NULL);
	json_set_string(request, "file", capture);
	shot.reply = browser_ask(workflow->name, request);
	file_read(capture, JSON_MAX_BYTES, &shot.png);
	file_remove(capture);
	free(capture);
	return shot;
}

json *
shot_publish(const struct shot *shot)
{
	json *record = json_new_object();
	const char *error = !shot->reply ? "the file is not a workflow that the page could show"
	                    : json_has(shot->reply, "error") ? copy_string(json_string(shot->reply, "error"))
	                                                     : save_picture(shot);

	json_set_string(record, "screenshot", error ? NULL : shot->file);
	json_set(record, "findings", json_new_array());
	if (error) {
		if (shot->reply)
			fault_set(record, fault_of_failed(shot->reply));
		json_set_string(record, "error", error);
		add_warning(record, shot->workflow, "screenshot-failed", strf("no screenshot: %s", error));
	}
	JSON_EACH (flaw, error ? NULL : json_get(shot->reply, "flaws"))
		add_warning(record, shot->workflow, "screenshot-incomplete", json_as_string(flaw));
	return record;
}

void
shot_free(struct shot *shot)
{
	json_free(shot->reply);
	buf_free(&shot->png);
}
