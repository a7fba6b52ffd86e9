/* ct-record: queue a workflow from the real page, and follow it to its end on video. */
#include "base/text.h"
#include "browser/video.h"
#include "job/continuation.h"
#include "job/follow.h"
#include "job/gather.h"
#include "job/recording.h"
#include "job/submit.h"
#include "run/job.h"
#include "run/plan.h"
#include "run/rundir.h"

static bool only_check;

static const struct cli cli = {
    .name = "ct-record",
    .operands = "WORKFLOW",
    .summary = "Queue a workflow from the real page, and follow it to its end on video.",
    .max_operands = 1,
    .options =
        (const struct cli_option[]){
            RUNDIR_OPTION,
            {0, "check", NULL, "only find the video encoder, and print its path", .flag = &only_check},
            {0},
        },
};

static const char *
record(const char *workflow)
{
	json *queued = submit_prepare(workflow), *history_entry;

	if (!json_has(queued, "unsent"))
		recording_begin(workflow, queued);
	follow_begin(workflow, queued);
	if (!json_has(queued, "unsent"))
		recording_post();
	submit_publish(workflow, queued);
	const char *outcome = follow_to_end(workflow, queued);
	/* A workflow that never started has nothing to show. */
	if (!recording_is_lost() && (queued_was_accepted(queued) || queued_was_unanswered(queued))) {
		struct verdict verdict = gather_forecast(workflow, &history_entry);
		recording_finish(&verdict, history_entry);
	} else {
		recording_discard(workflow);
	}
	return outcome;
}

int
main(int argc, char **argv)
{
	struct list operands = cli_parse(&cli, argc, argv);

	if (only_check) {
		say("%s", video_need_encoder());
		return EXIT_PASSED;
	}
	if (!operands.count)
		die(EXIT_USAGE, "name the workflow to record; see ct-record --help");
	const char *outcome = record(plan_selected_or(&operands).items[0]);
	say("%s", outcome);
	return recording_is_lost() ? EXIT_TOOL : watch_exit_code(outcome);
}
