/* Our side of editor/masks.js. */
#ifndef CT_BROWSER_MASKS_H
#define CT_BROWSER_MASKS_H

#include "base/json.h"

/* What the page needs to recognise each spelling of a secret, without being told it. */
json *masks_for_page(void);

#endif
