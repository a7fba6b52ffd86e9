/* The levels. This enum and the table in level.c are the only list of them. */
#ifndef CT_LEVEL_H
#define CT_LEVEL_H

#include "base/mem.h"

/* In run order. */
enum level {
	LEVEL_SYNTAX,
	LEVEL_COVERAGE,
	LEVEL_WARNINGS,
	LEVEL_HAZARDS,
	LEVEL_INSTALL,
	LEVEL_REGISTRATION,
	LEVEL_JAVASCRIPT,
	LEVEL_INSTANTIATION,
	LEVEL_STATIC_CAPTURE,
	LEVEL_VALIDATION,
	LEVEL_EXECUTION_LIGHT,
	LEVEL_EXECUTION,
	LEVEL_CUSTOM,
	LEVEL_COUNT,
	LEVEL_NONE = LEVEL_COUNT,
};

/* A set of levels, one bit each. */
typedef unsigned level_set;
#define LEVEL_BIT(level) (1U << (level))

enum resource {
	RESOURCE_NONE,
	RESOURCE_ENV,
	RESOURCE_SERVER,
};

enum browser_use {
	BROWSER_NEVER,
	BROWSER_TO_CONVERT,          /* only for editor-format workflows */
	BROWSER_FOR_SHOTS,           /* unless --no-shots */
	BROWSER_TO_CONVERT_OR_SHOOT, /* for either */
	BROWSER_ALWAYS,
};

struct level_info {
	const char *name, *summary;
	enum resource needs, provides;
	enum browser_use browser;
	bool by_default;
	bool reads_workflows;
	bool converts; /* ct-convert runs first */
	/* The command that does the level's work, and writes its step file. */
	const char *command[3];
	/* If set, this comes first, and its programs run once for each selected workflow. */
	enum {
		EACH_NOTHING,
		EACH_QUEUED,   /* ct-watch, ct-queue, ct-history */
		EACH_RECORDED, /* ct-record, ct-history */
	} each_workflow;
};

extern const struct level_info levels[LEVEL_COUNT];

/* '-' equals '_'. LEVEL_NONE for an unknown name. */
enum level level_named(const char *name);
struct list level_names(void);
level_set level_defaults(void);
/* What "all" means: every level but execution_light. */
level_set level_all(void);
/* The level that provides what this one needs, or LEVEL_NONE. */
enum level level_prerequisite(enum level level);
/* The set with its prerequisites pulled in. */
level_set level_resolve(level_set asked);
/* Whether level needs, directly or not, what other provides. */
bool level_depends_on(enum level level, enum level other);

#endif
