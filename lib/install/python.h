/* A Python environment, seen from outside: what it holds, how to enter it, and how to add to it with uv. */
#ifndef CT_INSTALL_PYTHON_H
#define CT_INSTALL_PYTHON_H

#include "base/json.h"

/* {python_version, cache_tag, virtual_env, packages: {name: version}, builds}. No package is imported. */
json *python_describe(const char *python);
/* The interpreter of a virtual environment. */
char *python_of(const char *venv);
/* The local folders from which packages in it were built, as their installers recorded. */
struct list python_source_folders(const char *venv);
/* Settings for a command that runs in one of our environments, with nothing of the user's leaking in. */
struct list python_settings(const char *venv);
/* The start of a command "uv pip VERB", with the plan's indices and torch backend. */
struct list uv_pip(const char *verb, const char *python);
/* Unpack wheels into a folder, without what they depend on. False, and soon, if they cannot be had. */
bool uv_unpack(const char *const *wanted, const char *python, const char *folder);
/* The newest version of the first package that fits the others, without a suffix such as +cpu. */
const char *uv_newest(const char *const *packages, const char *python, const char *remedy);
/* Everything besides the requirements that decides what uv installs, as text to key on. */
char *uv_circumstances(void);

#endif
