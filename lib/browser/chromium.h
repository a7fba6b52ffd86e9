/* The Chromium process: headless, with a throwaway profile, and able to reach one host alone. */
#ifndef CT_BROWSER_CHROMIUM_H
#define CT_BROWSER_CHROMIUM_H

#include "base/mem.h"

/* The path of CT_BROWSER, or of each Chromium on PATH, best first. Finding none ends the program. */
struct list chromium_need(void);
/* Launch the first of those that starts and connect devtools, unless that has been done. NULL, or why not. */
char *chromium_start(const char *server_url);
/* Kill it and every other descendant of ours, and remove its profile. */
void chromium_stop(void);
/* Stop one that no longer answers, and say how it ended: "was killed by SIGKILL". */
char *chromium_describe_end(void);

#endif
