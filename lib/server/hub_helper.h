/* tools/ask_hub.py, which fetches outlines for the witness. The keeper starts it at the first request. */
#ifndef CT_SERVER_HUB_HELPER_H
#define CT_SERVER_HUB_HELPER_H

#include "base/wake.h"

/* What to wait for besides the keeper's own requests. */
struct pollfd hub_helper_requests(void);
void hub_helper_start(void);
void hub_helper_stop(void);

#endif
