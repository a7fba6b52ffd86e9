/* Under --watch, the nodes and workflows that an edit touches are tried ahead of the levels. */
#ifndef CT_DRIVE_FIRST_LOOK_H
#define CT_DRIVE_FIRST_LOOK_H

/* Call after each registration that passed. It prints verdicts, and leaves no result behind. */
void first_look(void);

#endif
