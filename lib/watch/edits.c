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
has_changed(const struct snapshot *snapshot, double *thorough_due)
{
	if (snapshot_seems_outdated(snapshot, NULL))
		return true;
	double started = clock_now();
	if (started < *thorough_due)
		return false;
	bool outdated = snapshot_is_outdated(snapshot);
	*thorough_due = started + THOROUGH_SECONDS + (clock_now() - started) / THOROUGH_SHARE;
	return outdated;
}

static struct snapshot
snapshot_at_rest(const struct snapshot *snapshot)
{
	for (double deadline = clock_now() + MOST_SETTLE_SECONDS;;) {
		struct snapshot now = snapshot_retake(snapshot);
		clock_pause(SETTLE_SECONDS);
		if (!snapshot_seems_outdated(&now, NULL) || clock_now() > deadline || wake_stop_signal())
			return now;
		snapshot_free(&now);
	}
}

bool
edits_reach_code(const struct snapshot *snapshot)
{
	return snapshot_seems_outdated(snapshot, is_code);
}

struct list
edits_await(struct snapshot *snapshot)
{
	double round_end = clock_now(), thorough_due = round_end;
	struct list edits = {0};

	ignored_next_round();
	while (!edits.count && !wake_stop_signal()) {
		if (!edits_reach_code(snapshot))
			wake_poll(NULL, 0, clock_now() + LOOK_SECONDS);
		bool by_round = clock_now() < round_end + AFTERMATH_SECONDS;
		if (!has_changed(snapshot, &thorough_due) || wake_stop_signal())
			continue;
		struct snapshot now = snapshot_at_rest(snapshot);
		struct list changed = snapshot_compare(snapshot, &now);
		LIST_EACH (file, changed)
			if (!is_ignored(snapshot, file, by_round))
				list_add(&edits, file);
		snapshot_free(snapshot);
		*snapshot = now;
	}
	return wake_stop_signal() ? (struct list){0} : edits;
}
