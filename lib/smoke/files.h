/* ComfyUI's tree during the smoke level: our made-up files, and what nodes do there. */
#ifndef CT_SMOKE_FILES_H
#define CT_SMOKE_FILES_H

#include "judge/case_file.h"

/* Note what the tree holds, and add media and a stand-in of each kind and family. */
void smoke_files_place(const char *tree);
/* Put back what nodes have changed or deleted. A running server may hold the pack's files open, so only
 * inputs then. */
void smoke_files_repair(bool wholly);
/* The made-up file that a widget of the tested node names, or NULL. */
const char *smoke_file_of(const struct case_record *record);
/* Give that file other contents, and its own again. */
void smoke_file_change(const char *name);
void smoke_file_restore(const char *name);
/* ComfyUI lists a folder to number the next file in it, so each that stayed would slow all later cases. */
void smoke_files_drop_previews(void);
/* Once the server is down, leave the tree as it was found. */
void smoke_files_clear(void);

#endif
