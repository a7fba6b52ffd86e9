/*
 * The folder that holds a run's ComfyUI. That is the workspace, unless its path has a dot: ComfyUI names a
 * pack's module after its path, and packs that import by that name break on one. The folder then lies among
 * the user's temporary files, and the workspace links to it. adr/0017 has the reasons.
 */
#ifndef CT_RUN_TREE_PLACE_H
#define CT_RUN_TREE_PLACE_H

#include "base/mem.h"

/* Make the place of a workspace that we have locked. False if its path has a dot all the same. */
bool tree_place_make(const char *workspace);
/* Its real path. The workspace stands in for a place that is lost. */
char *tree_place(const char *workspace);
/* Whether the place has been removed, or is no longer the user's alone. */
bool tree_place_is_lost(const char *workspace);
/* Remove it if it lies outside the workspace. */
void tree_place_remove(const char *workspace);
/* Remove the places whose workspaces someone else has removed. */
void tree_place_remove_orphans(void);
/* Whether this is the folder, among the temporary files, in which all the user's places lie. */
bool holds_tree_places(const char *folder);

#endif
