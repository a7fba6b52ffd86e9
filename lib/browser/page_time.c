#include "browser/page_time.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"

#define LOOK_SECONDS 0.5

static struct {
	const char *session;
	double allowed, spent;
	double deadline, next_look;
	json *metrics; /* the last since the page's last progress */
} call;

static double
metric(const json *answer, const char *name)
{
	JSON_EACH (entry, json_get(answer, "metrics"))
		if (same(json_string(entry, "name"), name))
			return json_number(entry, "value");
	return 0;
}

double
page_time_between(const json *earlier, const json *later)
{
	double passed = metric(later, "Timestamp") - metric(earlier, "Timestamp");
	double in_tasks = metric(later, "TaskDuration") - metric(earlier, "TaskDuration");
	double computing = metric(later, "ThreadTime") - metric(earlier, "ThreadTime");

	/* A page that navigates may get another process, which counts from zero. */
	if (in_tasks < 0 || computing < 0)
		return 0;
	return fmin(passed, computing + fmax(passed - in_tasks, 0));
}

static void
take_metrics(json *answer)
{
	if (call.metrics && answer)
		call.spent += page_time_between(call.metrics, answer);
	json_free(call.metrics);
	call.metrics = json_share(answer);
	call.next_look = clock_now() + LOOK_SECONDS;
}

/* Chromium interrupts a script to answer this, so a page in an endless loop does too. */
static bool
is_overdue(void)
{
	if (clock_now() >= call.next_look) {
		call.next_look = call.deadline;
		devtools_ask(call.session, "Performance.getMetrics", NULL, take_metrics);
	}
	return call.spent >= call.allowed || clock_now() >= call.deadline;
}

void
page_time_note_progress(void)
{
	json_free(call.metrics);
	call.metrics = NULL;
	call.spent = 0;
}

enum devtools_outcome
page_time_call(const char *session, const char *method, json *params, double seconds, json **result)
{
	page_time_note_progress();
	call.session = session;
	call.allowed = seconds;
	call.deadline = clock_now() + PAGE_TIME_LONGEST_CALL_SECONDS;
	call.next_look = clock_now() + LOOK_SECONDS;
	enum devtools_outcome outcome = devtools_call_until(session, method, params, is_overdue, result);
	return outcome == DEVTOOLS_SILENT && call.spent < call.allowed ? DEVTOOLS_TOO_SLOW : outcome;
}
