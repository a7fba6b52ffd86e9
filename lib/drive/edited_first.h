/* Under --watch, the nodes and workflows that an edit touches are tried ahead of the levels. */
#ifndef CT_DRIVE_EDITED_FIRST_H
#define CT_DRIVE_EDITED_FIRST_H

/* Call after each registration that passed. It prints verdicts, and leaves no result behind. */
void run_edited_first(void);

#endif
