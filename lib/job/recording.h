/*
 * Running one workflow from the page, on video. screencast.c is the keeper's side.
 * An encoder that fails, or a browser that cannot start, ends the program with EXIT_TOOL.
 */
#ifndef CT_JOB_RECORDING_H
#define CT_JOB_RECORDING_H

#include "run/verdict.h"

/* Show the workflow and begin the video. If that cannot be done, queued gets "unsent". */
void recording_begin(const char *workflow, json *queued);
/* Have the page post the prompt, and note the reply as submit_post does. follow_begin comes first. */
void recording_post(void);
/* Whether the browser or its page has died. The prompt has then been cancelled. */
bool recording_is_lost(void);
/* End the video on what the verdict will say, and publish it with video.json. */
void recording_finish(const struct verdict *verdict, json *history_entry);
/* In place of recording_finish, for a workflow that never started or was lost. video.json then names no
 * video. */
void recording_discard(const char *workflow);

#endif
