/* The facts of the install step: what later programs and the report know of the installation. */
#ifndef CT_INSTALL_FACTS_H
#define CT_INSTALL_FACTS_H

#include "install/comfyui.h"
#include "install/packs.h"
#include "install/runenv.h"

void facts_of_tree(json *facts, const struct comfyui *comfyui, const struct packs *packs);
void facts_of_runenv(json *facts, const struct runenv *env, const struct packs *packs);
void facts_of_existing_python(json *facts, const char *python, const struct packs *packs);
/* From the reply to /system_stats. */
void facts_of_attached_server(json *facts, const json *stats);
/* "ComfyUI 0.3.64, Python 3.12.1, torch 2.9.1 (cached)" */
char *facts_summary(const json *facts);

#endif
