/* One page of the editor level, and the requests to it. */
#ifndef CT_EDITOR_VISIT_H
#define CT_EDITOR_VISIT_H

#include "javascript/served.h"

struct visit {
	const struct served *served;
	bool uses_vue;               /* Nodes 2.0, and not the canvas renderer */
	bool without_pack;           /* its scripts are left out, for comparison */
	const json *with_empty_list; /* the types of node that have a list with no choice */
};

/*
 * Have the page do a command of browser/keeper.c. The request is taken over, and its input gets the scripts.
 * The reply has an error only if that is the pack's.
 */
json *visit_ask(const struct visit *visit, const char *command, json *request);
/* "canvas" or "vue" */
const char *visit_renderer(const struct visit *visit);

#endif
