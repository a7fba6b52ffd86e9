/* The command line: one table of flags gives both the parser and --help. */
#ifndef CT_BASE_CLI_H
#define CT_BASE_CLI_H

#include "base/msg.h"

/* Set one of flag, value and values. A table ends with {0}. */
struct cli_option {
	char letter;
	const char *name;     /* the long form, without dashes */
	const char *argument; /* its name in the help */
	const char *help;
	bool *flag;
	const char **value;
	struct list *values;     /* for an option that may be repeated */
	const char *environment; /* a variable that gives value its default */
};

struct cli {
	const char *name;     /* "ct-queue" */
	const char *operands; /* "NAME" */
	const char *summary;
	size_t min_operands, max_operands;
	const struct cli_option *options;
};

#define CLI_ANY ((size_t)-1)

/* The first call of every main: sets program_name, answers --help and --version, returns the operands. */
struct list cli_parse(const struct cli *cli, int argc, char **argv);
/* The value of a variable, or NULL when it is unset or empty. */
const char *environment(const char *name);

#endif
