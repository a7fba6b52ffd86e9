/* The levels. This enum and the table in level.c are the only list of them. */
#ifndef CT_RUN_LEVEL_H
#define CT_RUN_LEVEL_H

#include "base/mem.h"

/* In run order. */
enum level {
	LEVEL_SYNTAX,
	LEVEL_COVERAGE,
	LEVEL_WARNINGS,
	LEVEL_HAZARDS,
	LEVEL_INSTALL,
	LEVEL_REGISTRATION,
	LEVEL_RELEASE,
	LEVEL_JAVASCRIPT,
	LEVEL_API,
	LEVEL_INSTANTIATION,
	LEVEL_STATIC_CAPTURE,
	LEVEL_VALIDATION,
	LEVEL_SMOKE,
	LEVEL_EXECUTION_LIGHT,
	LEVEL_EXECUTION,
	LEVEL_GPU,
	LEVEL_EDITOR,
	LEVEL_CUSTOM,
	LEVEL_SINCE,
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

/* For levels that make the pack do what nobody asked for. */
enum guard {
	GUARD_OFF,
	GUARD_ON,
	GUARD_ISOLATED, /* and it has no secrets, an empty home, and its changes to the tree can be undone */
};

/* One of our programs, as ct-run calls it. A list of them ends with one that has no words. */
struct level_command {
	const char *words[4];
	const char *only_with; /* a flag of the plan */
	const char *leaves;    /* a file in the job's folder, without which it has not done its work */
	bool runs_with_next;   /* it runs until the next command has ended */
	bool speaks;           /* its output is news for a person, and not data */
};

struct level_info {
	const char *name, *summary;
	enum resource needs, provides;
	enum browser_use browser;
	enum guard guard;
	bool by_default;
	bool reads_workflows;
	bool explains_failures; /* it runs even if a level that it needs has failed */
	bool makes_up_cases;    /* for the nodes, which shards divide; it may fill a folder of its name */
	bool runs_nodes; /* those that its operands name, or all; its facts have a record of each in nodes */
	bool runs_scripts; /* in pages of its own, and reports what they throw */
	/* In the order in which they run. Only command is never NULL. */
	const char *check[3];                      /* before any level: is the program that it needs there? */
	const struct level_command *before;        /* with no operand */
	const struct level_command *each_workflow; /* with the name of one */
	const char *command[3];                    /* writes the level's step */
	const char *judge[3]; /* writes it again from cases.ndjson, once shards have joined theirs */
	const struct level_command *after; /* with the names of those that have just run */
};

extern const struct level_info levels[LEVEL_COUNT];

/* The set of the levels that have this column. */
#define LEVELS_WITH(column) levels_with(offsetof(struct level_info, column))
level_set levels_with(size_t offset_of_flag);
/* LEVEL_NONE for an empty set. */
enum level level_first(level_set set);

/* '-' equals '_'. LEVEL_NONE for an unknown name. */
enum level level_named(const char *name);
struct list level_names(void);
/* What "all" means: every level but execution_light, since, and release, which changes what the others test.
 */
level_set level_all(void);
/* The level that provides what this one needs, or LEVEL_NONE. */
enum level level_prerequisite(enum level level);
/* The set with its prerequisites pulled in. */
level_set level_resolve(level_set asked);
/* Whether level needs, directly or not, what other provides. */
bool level_depends_on(enum level level, enum level other);

#endif
