/* junit.xml: a case for each level and workflow, within the schema of Jenkins's xUnit plug-in. */
#ifndef CT_REPORT_JUNIT_H
#define CT_REPORT_JUNIT_H

#include "base/json.h"

char *junit_text(const json *results);

#endif
