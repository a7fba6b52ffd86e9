/* The pack's web folders. The server says which they are, since WEB_DIRECTORY may be computed. */
#ifndef CT_EDITOR_SERVED_H
#define CT_EDITOR_SERVED_H

#include "base/json.h"

struct served {
	json *scripts; /* an array of the pack's paths in /extensions */
	json *folders; /* {"/extensions/NAME/": "web/"}; null for one that is not among the pack's files */
};

struct served served_scripts(const char *server, const struct list *files);
/* The path in the pack for a path on the server, or NULL. */
const char *served_file(const struct served *served, const char *path);

#endif
