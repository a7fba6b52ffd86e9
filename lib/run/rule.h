/* The rules that findings name. rule.c has the only list of them; ct-findings(7) explains each. */
#ifndef CT_RUN_RULE_H
#define CT_RUN_RULE_H

#include "run/finding.h"
#include "run/level.h"

struct rule {
	const char *id;
	enum level level;
	enum severity severity; /* before the lanes and the config have had their say */
};

/* Those about the pack's source and scripts. Ends with {0}. */
extern const struct rule rules[];

/* NULL for an unknown id. */
const struct rule *rule_named(const char *id);
/* Of these, and of every other finding. */
struct list rule_ids(void);

#endif
