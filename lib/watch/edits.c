#include "watch/edits.h"

#include "base/clock.h"
#include "base/wake.h"
#include "watch/ignored.h"

#define LOOK_SECONDS 0.15
/* Editors save in several steps, and git changes many files. */
#define SETTLE_SECONDS 0.05
#define MOST_SETTLE_SECONDS 2
/* A thorough look comes this often, unless that would take more than a share of the time. */
#define THOROUGH_SECONDS 1
#define THOROUGH_SHARE 0.05
/* What a round printed may take this long to reach a file. */
#define AFTERMATH_SECONDS 1

static bool
has_changed(const struct survey *survey, double *thorough_due)
{
	if (survey_seems_outdated(survey))
		return true;
	double started = clock_now();
	if (started < *thorough_due)
		return false;
	bool outdated = survey_is_outdated(survey);
	*thorough_due = started + THOROUGH_SECONDS + (clock_now() - started) / THOROUGH_SHARE;
	return outdated;
}

static struct survey
survey_at_rest(const struct survey *survey)
{
	for (double deadline = clock_now() + MOST_SETTLE_SECONDS;;) {
		struct survey now = survey_retake(survey);
		clock_pause(SETTLE_SECONDS);
		if (!survey_seems_outdated(&now) || clock_now() > deadline || wake_stop_signal())
			return now;
		survey_free(&now);
	}
}

struct list
edits_await(struct survey *survey)
{
	double round_end = clock_now(), thorough_due = round_end;
	struct list edits = {0};

	noise_next_round();
	while (!edits.count && !wake_stop_signal()) {
		wake_poll(NULL, 0, clock_now() + LOOK_SECONDS);
		bool by_round = clock_now() < round_end + AFTERMATH_SECONDS;
		if (!has_changed(survey, &thorough_due) || wake_stop_signal())
			continue;
		struct survey now = survey_at_rest(survey);
		struct list changed = survey_compare(survey, &now);
		LIST_EACH (file, changed)
			if (!is_noise(survey, file, by_round))
				list_add(&edits, file);
		survey_free(survey);
		*survey = now;
	}
	return wake_stop_signal() ? (struct list){0} : edits;
}
