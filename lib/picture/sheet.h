/* Pictures from before and after a change, side by side with their difference. */
#ifndef CT_PICTURE_SHEET_H
#define CT_PICTURE_SHEET_H

#include "picture/picture.h"

/* Add a row to a sheet, which starts from {0}. False if either is no PNG. */
bool sheet_add_row(struct picture *sheet, const char *before, const char *after);

#endif
