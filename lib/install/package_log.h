/* What each command of the packs did to the packages. judge_package_changes reads the account. */
#ifndef CT_INSTALL_PACKAGE_LOG_H
#define CT_INSTALL_PACKAGE_LOG_H

#include "install/baseenv.h"

struct package_log {
	const struct baseenv *base; /* closed */
	const char *venv, *comfyui;
	json *first, *last; /* python_describe, before any command and after the latest */
	json *account;      /* see judge/package_changes.h; NULL until a command is about to run */
};

/* Call before each command. */
void package_log_open(struct package_log *log);
/* And after it: the pack in this folder had this file installed or run. */
void package_log_add(struct package_log *log, const char *folder, const char *file);

#endif
