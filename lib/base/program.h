/* What every program has: its name, its version and its exit codes. */
#ifndef CT_BASE_PROGRAM_H
#define CT_BASE_PROGRAM_H

#define CT_VERSION "0.1.0"

enum exit_code {
	EXIT_PASSED = 0,
	EXIT_PACK = 1,  /* the pack failed */
	EXIT_USAGE = 2, /* usage or configuration */
	EXIT_TOOL = 3,  /* we, or our environment, failed */
};

extern const char *program_name;

#endif
