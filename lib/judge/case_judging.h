/* A case while it is being judged. */
#ifndef CT_JUDGE_CASE_JUDGING_H
#define CT_JUDGE_CASE_JUDGING_H

#include "judge/case_outcome.h"
#include "judge/draft.h"

struct judging {
	const struct case_record *record;
	const struct pack_record *pack;
	struct verdict_draft draft;
	struct case_outcome outcome;
};

const char *case_first_line(const char *text);
void case_conclude(struct judging *judging, enum case_end end, const char *words);
/* For what real weights might have avoided, by finding something. */
void case_need_real_values(struct judging *judging, const char *words);
const char *case_words_of_need(const struct judging *judging, struct cause cause);
void case_attach(struct judging *judging, const char *traceback);
bool case_is_feeder(const struct case_record *record, const char *id);
size_t case_pack_nodes_up_to(const struct judging *judging, const char *id);
/* Whether this is a node that feeds the tested one; it is then the cause. */
bool case_blame_feeder(struct judging *judging, const char *id, const char *words);

#endif
