/* The static rules. The table in rule.c is the only list of them; ct-lint(1) explains each. */
#ifndef CT_RUN_RULE_H
#define CT_RUN_RULE_H

#include "run/finding.h"
#include "run/level.h"

struct rule {
	const char *id;
	enum level level;
	enum severity severity; /* before the lanes and the config have had their say */
};

/* Ends with {0}. */
extern const struct rule rules[];

/* NULL for an unknown id. */
const struct rule *rule_named(const char *id);
struct list rule_ids(void);

#endif
