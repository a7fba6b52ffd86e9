/* What the page needs to draw a workflow, for editor/show.js and editor/record.js. */
#ifndef CT_BROWSER_SCENE_H
#define CT_BROWSER_SCENE_H

#include "run/plan_record.h"
#include "run/verdict.h"

/* One of the plan's workflows, as it was saved or as its conversion left it. */
json *scene_of(const struct planned_workflow *workflow, bool as_converted);
/* Add the outputs, and the failure if there was one. */
void scene_add_ending(json *scene, const struct verdict *verdict, const json *history_entry);
/* What the page is given from the run directory: a verdict's outputs, or NULL, and supplied media. */
json *scene_files(const char *workflow, const json *outputs);

#endif
