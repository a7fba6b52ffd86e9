/* What the checks of the release level share. */
#ifndef CT_RELEASE_REVIEW_H
#define CT_RELEASE_REVIEW_H

#include "base/json.h"
#include "run/installation.h"

struct review {
	json *findings;
	struct list shipped;
	const struct installation *install;
	const json *references; /* from tools/read_references.py */
	const json *modules;    /* {name: file} of the pack's that the server imported, or NULL */
	const char *failures;   /* what the install and the boot said, if they failed; else "" */
};

/* Each script that ships, line by line, without the lines that are comments. */
void review_scripts(const struct review *review,
                    void (*take)(const struct review *, const char *file, long line, const char *text));

#endif
