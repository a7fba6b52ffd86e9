/* The distributions that the pack's requirements.txt asks for. */
#ifndef CT_LINT_REQUIREMENTS_H
#define CT_LINT_REQUIREMENTS_H

#include "base/mem.h"

struct requirement {
	const char *name;
	long line;
	bool conditional; /* it has an environment marker */
};

/* Ends with {0}. */
struct requirement *requirements_read(void);
/* The name that a requirement starts with, in lower case and with '-' for '_' and '.'. */
char *requirement_name(const char *text);

#endif
