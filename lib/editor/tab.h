/* A page that is loaded anew to check the pack's scripts, and the requests to it. */
#ifndef CT_EDITOR_TAB_H
#define CT_EDITOR_TAB_H

#include "editor/served.h"

struct tab {
	const struct served *served;
	bool uses_vue;               /* Nodes 2.0, and not the canvas renderer */
	bool without_pack;           /* its scripts are left out, for comparison */
	double seconds;              /* for one step; 0 for the longest */
	const json *with_empty_list; /* the types of node that have a list with no choice */
};

/*
 * Have the page do a command of browser/keeper.c. The request is taken over, and its input gets the scripts.
 * The reply has an error only if that is the pack's.
 */
json *tab_ask(const struct tab *tab, const char *command, json *request);
/* Load the page, and learn with_empty_list. The reply is that of inspectPage in editor/checks.js. */
json *tab_inspect(struct tab *tab, json *nodes);
/* "canvas" or "vue" */
const char *tab_renderer(const struct tab *tab);

#endif
