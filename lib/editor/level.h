/* The editor level: the pack's nodes work in the page, in both renderers. */
#ifndef CT_EDITOR_LEVEL_H
#define CT_EDITOR_LEVEL_H

/* Returns the exit code. */
int editor_level_run(void);

#endif
