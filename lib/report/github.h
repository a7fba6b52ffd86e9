/* The job summary and the annotations of GitHub Actions. */
#ifndef CT_REPORT_GITHUB_H
#define CT_REPORT_GITHUB_H

#include "base/json.h"

/* Does nothing elsewhere. Annotations name files when the folder of the pack, if given, is in the workspace.
 */
void github_tell(const json *results, const char *pack_folder);
/* The same for an error that no results tell of. The file is absolute, or NULL; the line may be 0. */
void github_tell_error(const char *title, const char *message, const char *file, long line);

#endif
