/* The workflows that the editor level loads, with the results that earlier levels recorded for them. */
#ifndef CT_EDITOR_SCENES_H
#define CT_EDITOR_SCENES_H

#include "base/json.h"

/*
 * Call with each of the pack's workflows, and then each of smoke's in which a node showed something.
 * A scene is as in browser/scene.h, with its origin in words and the files that its outputs name.
 */
void scenes_each(void (*take)(json *scene, void *context), void *context);

#endif
