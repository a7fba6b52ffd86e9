/* ComfyUI's editor, kept ready for work: it replaces a page that fails, and decides whose fault that was. */
#ifndef CT_BROWSER_EDITOR_H
#define CT_BROWSER_EDITOR_H

#include "browser/page.h"

/* Work that needs the page. It may be tried twice. */
typedef struct page_answer editor_work(const json *request, double seconds);

/* Each returns a reply as browser.h describes it. */

/* Launch the browser, unless it runs. */
json *editor_launch(void);
/* Also load the page, and do the work. A request whose "page" differs from the last one's gets a new page,
 * set up as that says.
 */
json *editor_do(editor_work *work, const json *request);
/* The failure for DEVTOOLS_TOO_SLOW. */
json *editor_too_slow(void);
/* A failure if the browser itself has ended or hangs, else NULL. */
json *editor_lost_browser(void);

#endif
