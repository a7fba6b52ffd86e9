/*
 * Telling a page that hangs from a slow machine. A page's time is what it spends computing or with nothing to
 * do. While it has work and waits for a processor, its time stands still.
 */
#ifndef CT_BROWSER_PAGE_TIME_H
#define CT_BROWSER_PAGE_TIME_H

#include "browser/devtools.h"

/* No call outlasts this, by the clock. */
#define PAGE_TIME_LONGEST_CALL_SECONDS 600

/*
 * As devtools_call, to a page that has the Performance domain enabled. DEVTOOLS_SILENT if it spent that much
 * of its time without progress, and DEVTOOLS_TOO_SLOW if the longest call ended before.
 */
enum devtools_outcome page_time_call(const char *session, const char *method, json *params, double seconds,
                                     json **result);
/* The page has got on, so the count of its time begins anew. */
void page_time_note_progress(void);
/* The page's time between two answers to Performance.getMetrics. */
double page_time_between(const json *earlier, const json *later);

#endif
