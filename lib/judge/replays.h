/* What the cases and workflows that were run again on the simulated GPU show. The CPU's run is the control.
 */
#ifndef CT_JUDGE_REPLAYS_H
#define CT_JUDGE_REPLAYS_H

#include "judge/case_file.h"

/* Less than one of our pictures: a constant, such as a kernel, that a node may well keep. */
#define LEAST_HELD_BYTES (64.0 * KIB)

struct replay_outcome {
	bool ran;
	const char *words; /* why not, or what leaves it unproved; to follow its name */
	bool is_unproved;  /* by a limit of ct's or of the machine's, or by an exception that it caught */
	json *findings;    /* whose nodes, and the case's id and words, are yet to be set */
	json *executed;    /* the types of the pack's nodes that ran */
	const char *node;  /* the type of the one that an error is held against, or NULL */
};

struct replay_outcome judge_replay(const struct case_record *record, const struct pack_record *pack);

#endif
