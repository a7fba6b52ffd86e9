#include "report/reports.h"

#include <string.h>

#include "base/file.h"
#include "report/badge.h"
#include "report/junit.h"
#include "report/page.h"
#include "report/summary.h"
#include "run/rundir.h"

static void
publish(const char *name, const char *text)
{
	file_write(run_path("%s", name), text, strlen(text));
}

void
reports_publish(json *results)
{
	publish("junit.xml", junit_text(results));
	publish("summary.md", summary_text(results));
	page_publish(results);
	/* Last, so that a run whose reports could not be written has none. */
	publish("badge.svg", badge_text(results));
}
