/* The browser's keeper: it answers the requests that browser.h sends. */
#ifndef CT_BROWSER_KEEPER_H
#define CT_BROWSER_KEEPER_H

#include "run/keeper.h"

/* For keeper_start. */
void keep_browser(struct keeper *keeper);

#endif
