/* logs/NAME_resources.csv, thinned for a plot. */
#ifndef CT_REPORT_TIMELINE_H
#define CT_REPORT_TIMELINE_H

#include "base/json.h"

/* At most a few hundred {t, ram, vram}, each the most of its span so that no peak is lost. */
json *timeline_load(const char *path);

#endif
