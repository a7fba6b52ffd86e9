/* The Chromium process: headless, with a throwaway profile, and able to reach one host alone. */
#ifndef CT_CHROMIUM_H
#define CT_CHROMIUM_H

/* The path of CT_BROWSER, or of a Chromium on PATH. Its absence ends the program with a remedy. */
char *chromium_need(void);
/* Launch it and connect devtools, unless that has been done. NULL, or why it did not start. */
char *chromium_start(const char *program, const char *server_url);
/* Kill it and every other descendant of ours, and remove its profile. */
void chromium_stop(void);
/* Stop one that no longer answers, and say how it ended: "was killed by SIGKILL". */
char *chromium_bury(void);
/* The host in a URL, without the brackets of an IPv6 address. */
char *chromium_host_of(const char *url);

#endif
