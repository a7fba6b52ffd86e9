#include "watch/touched.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "graph/workflow_file.h"
#include "run/installation.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/step.h"
#include "server/http.h"
#include "server/server.h"

#define ANSWER_SECONDS 10

json *
touched_digests(void)
{
	struct server server = server_look();
	json *question = json_new_object();

	if (server.state != SERVER_READY)
		return NULL;
	json_set_string(question, "pack", installation_of(rundir())->pack_dir);
	json_set(question, "names", json_share(json_get(step_load(LEVEL_REGISTRATION).facts, "nodes")));
	return http_json(
	    http_post(server.url, "/ct/digests", json_text(question), clock_now() + ANSWER_SECONDS));
}

struct list
touched_nodes(const json *digests_before, const json *digests)
{
	struct list nodes = {0};

	JSON_EACH_KEY (node, digest, digests)
		if (!same(json_as_string(digest), json_string(digests_before, node)))
			list_add(&nodes, node);
	return nodes;
}

struct list
touched_workflows(const struct list *nodes)
{
	struct list selected = plan_selected(), touched = {0};

	LIST_EACH (workflow, selected) {
		struct buf text = {0};
		file_read(job_path(workflow, "workflow.json"), WORKFLOW_MAX_BYTES, &text);
		LIST_EACH (node, *nodes)
			if (contains(buf_text(&text), strf("\"%s\"", node)) && !list_has(&touched, workflow))
				list_add(&touched, workflow);
		buf_free(&text);
	}
	return touched;
}
