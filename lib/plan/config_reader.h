/* Reading comfy-test.toml, in every dialect. */
#ifndef CT_PLAN_CONFIG_READER_H
#define CT_PLAN_CONFIG_READER_H

#include "plan/config.h"

/* A TOML document, as JSON. NULL gives the defaults. Touches no file, and borrows from the document. */
struct config config_read(json *document);

#endif
