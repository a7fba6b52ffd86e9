/* The cases that judge/laws.c needs, for the nodes that each law is meant for. */
#ifndef CT_SMOKE_LAW_CASES_H
#define CT_SMOKE_LAW_CASES_H

#include "smoke/varying.h"

/* In each, the base is that of the case which has just run. first is the node's first that did. */
void law_cases_after_first(struct varying *varying, const struct case_record *first);
void law_cases_at_end(struct varying *varying, const struct case_record *first, bool is_costly);
void law_cases_after_batch(struct varying *varying, const char *first_id, const char *batch_id);
void law_cases_after_seed(struct varying *varying, const struct case_record *record);
void law_cases_on_other_device(struct varying *varying, const char *id);

#endif
