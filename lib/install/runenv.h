/* The run's own environment: a copy of a base, plus what the packs install. */
#ifndef CT_INSTALL_RUNENV_H
#define CT_INSTALL_RUNENV_H

#include "install/comfyui.h"
#include "install/packs.h"

struct runenv {
	const char *venv;
	json *base;            /* python_describe, before the packs */
	json *package_changes; /* the package log's account, from when the packs were installed */
	bool fresh;            /* nothing came from a cached environment */
	bool changed;          /* it differs from its base */

	bool reads_pack_files; /* installing our pack may have read any file of it */
};

/* Install the packs' requirements and run their install.py, or bring back what doing so last time left. */
struct runenv runenv_prepare(const struct comfyui *comfyui, const struct packs *packs);

#endif
