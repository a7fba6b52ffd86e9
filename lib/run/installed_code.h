/* Whether the copy of the pack that a step would run is still the pack's code. */
#ifndef CT_RUN_INSTALLED_CODE_H
#define CT_RUN_INSTALLED_CODE_H

#include "base/mem.h"

/* As the pack is copied: all of it for NULL, or else these files. */
void installed_code_note(const struct list *files);
/* A step that is run by hand ends here after an edit. ct-run installs first, and --watch follows edits. */
void installed_code_check(void);

#endif
