/* The facts of the install step: what later programs and the report know of the installation. */
#ifndef CT_INSTALL_FACTS_H
#define CT_INSTALL_FACTS_H

#include "install/comfyui.h"
#include "install/packs.h"
#include "install/runenv.h"
#include "run/installation.h"

struct installation facts_of_tree(const struct comfyui *comfyui, const struct packs *packs);
void facts_of_runenv(struct installation *install, const struct runenv *env, const struct packs *packs);
void facts_of_existing_python(struct installation *install, const char *python, const struct packs *packs);
/* From "system" of the reply to /system_stats. */
struct installation facts_of_attached_server(const json *system);
/* "ComfyUI 0.3.64, Python 3.12.1, torch 2.9.1 (cached)" */
char *facts_summary(const struct installation *install);

#endif
