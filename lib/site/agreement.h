/* Whether some shards are all the parts of one run. */
#ifndef CT_AGREEMENT_H
#define CT_AGREEMENT_H

#include "site/share.h"

struct objection {
	enum exit_code code; /* EXIT_PASSED when there is none */
	const char *text;    /* the cause and the remedy */
};

struct objection shares_objection(struct shares shares);

#endif
