/* The screenshot of a workflow, before or after it has run. */
#ifndef CT_BROWSER_SHOT_H
#define CT_BROWSER_SHOT_H

#include "run/plan_record.h"
#include "run/verdict.h"

struct shot {
	const struct planned_workflow *workflow;
	const char *file; /* within the run directory */
	json *reply;      /* the browser's; NULL if it could not be asked */
	struct buf png;
};

/* Whether the page could be given this one of the plan's workflows at all. */
bool shot_is_possible(const struct planned_workflow *workflow);
/* Have the browser take it. No verdict: before the run. */
struct shot shot_capture(const struct planned_workflow *workflow, const struct verdict *verdict);
/* Write the screenshot, if there is a usable one, and return its shot.json. */
json *shot_publish(const struct shot *shot);
void shot_free(struct shot *shot);

#endif
