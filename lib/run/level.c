#include "run/level.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* clang-format off */
static const struct level_command prepare[] = {
	{.words = {"ct-convert", "--missing"}},
	{.words = {"ct-supply", "--missing"}},
	{.words = {0}},
};

/* Loading their libraries is most of what the first two cost, so they start together. */
static const struct level_command queue[] = {
	{.words = {"ct-watch", "--next"}, .leaves = "watched.json", .runs_with_next = true},
	{.words = {"ct-queue", "--watched"}},
	{.words = {"ct-repeat"}, .only_with = "repeat", .leaves = "repeated.json"},
	{.words = {"ct-history", "--defer"}, .leaves = "verdict.json", .speaks = true},
	{.words = {0}},
};

static const struct level_command record[] = {
	{.words = {"ct-record"}, .leaves = "video.json"},
	{.words = {"ct-repeat"}, .only_with = "repeat", .leaves = "repeated.json"},
	{.words = {"ct-history", "--defer"}, .leaves = "verdict.json", .speaks = true},
	{.words = {0}},
};

static const struct level_command photograph[] = {
	{.words = {"ct-shot"}, .only_with = "shots"},
	{.words = {0}},
};

const struct level_info levels[LEVEL_COUNT] = {
	[LEVEL_SYNTAX] = {"syntax", "every file compiles and is portable",
		.by_default = true, .command = {"ct-lint", "syntax"}},
	[LEVEL_COVERAGE] = {"coverage", "every node is in a workflow",
		.reads_workflows = true, .command = {"ct-cover"}},
	[LEVEL_WARNINGS] = {"warnings", "untidy layout and paths",
		.command = {"ct-lint", "warnings"}},
	[LEVEL_HAZARDS] = {"hazards", "code that is likely to hurt users",
		.command = {"ct-lint", "hazards"}},
	[LEVEL_INSTALL] = {"install", "the pack installs into a clean ComfyUI",
		.provides = RESOURCE_ENV, .by_default = true, .command = {"ct-install"}},
	[LEVEL_REGISTRATION] = {"registration", "ComfyUI boots and lists the pack's nodes",
		.needs = RESOURCE_ENV, .provides = RESOURCE_SERVER, .by_default = true, .command = {"ct-register"}},
	[LEVEL_RELEASE] = {"release", "the pack works as the registry would ship it",
		.needs = RESOURCE_SERVER, .explains_failures = true, .command = {"ct-release"}},
	[LEVEL_JAVASCRIPT] = {"javascript", "the pack's scripts load and keep to themselves", .guard = GUARD_ON,
		.needs = RESOURCE_SERVER, .browser = BROWSER_ALWAYS, .runs_scripts = true,
		.command = {"ct-lint", "javascript"}},
	[LEVEL_API] = {"api", "what the pack uses of ComfyUI, Python and its libraries exists", .guard = GUARD_ON,
		.needs = RESOURCE_SERVER, .by_default = true, .explains_failures = true, .command = {"ct-api"}},
	[LEVEL_INSTANTIATION] = {"instantiation", "every node can be constructed", .guard = GUARD_ON,
		.needs = RESOURCE_SERVER, .by_default = true, .command = {"ct-construct"}},
	[LEVEL_STATIC_CAPTURE] = {"static_capture", "a picture of each workflow before it runs",
		.needs = RESOURCE_SERVER, .by_default = true, .browser = BROWSER_FOR_SHOTS,
		.reads_workflows = true, .command = {"ct-shot", "--static"}},
	[LEVEL_VALIDATION] = {"validation", "ComfyUI accepts every workflow",
		.needs = RESOURCE_SERVER, .by_default = true, .browser = BROWSER_TO_CONVERT,
		.reads_workflows = true, .before = prepare, .command = {"ct-validate"}},
	[LEVEL_SMOKE] = {"smoke", "every node runs, on made-up inputs", .guard = GUARD_ISOLATED,
		.needs = RESOURCE_SERVER, .by_default = true, .makes_up_cases = true, .runs_nodes = true,
		.command = {"ct-smoke", "--run"}, .judge = {"ct-smoke", "--judge"}},
	[LEVEL_EXECUTION_LIGHT] = {"execution_light", "the workflows run, with a screenshot each",
		.needs = RESOURCE_SERVER, .browser = BROWSER_TO_CONVERT_OR_SHOOT, .reads_workflows = true,
		.before = prepare, .each_workflow = queue, .command = {"ct-history"}, .after = photograph},
	[LEVEL_EXECUTION] = {"execution", "the workflows run from the page, with a video each",
		.needs = RESOURCE_SERVER, .by_default = true, .browser = BROWSER_ALWAYS, .reads_workflows = true,
		.check = {"ct-record", "--check"},
		.before = prepare, .each_workflow = record, .command = {"ct-history"}, .after = photograph},
	[LEVEL_GPU] = {"gpu", "the cases and workflows also run on a simulated GPU", .guard = GUARD_ISOLATED,
		.needs = RESOURCE_SERVER, .by_default = true, .reads_workflows = true, .makes_up_cases = true,
		.runs_nodes = true, .command = {"ct-gpu"}},
	[LEVEL_EDITOR] = {"editor", "the pack's nodes work in the page, in both renderers", .guard = GUARD_ON,
		.needs = RESOURCE_SERVER, .by_default = true, .reads_workflows = true, .makes_up_cases = true,
		.runs_scripts = true, .command = {"ct-editor"}},
	[LEVEL_CUSTOM] = {"custom", "the pack's own hook and tests",
		.needs = RESOURCE_SERVER, .reads_workflows = true, .command = {"ct-hook"}},
	[LEVEL_SINCE] = {"since", "what ran at the revision of --since still does",
		.needs = RESOURCE_SERVER, .command = {"ct-since"}},
};
/* clang-format on */

enum level
level_named(const char *name)
{
	char *spelling = copy_string(name ? name : "");
	enum level level = 0;

	for (char *dash; (dash = strchr(spelling, '-'));)
		*dash = '_';
	while (level < LEVEL_COUNT && !same(levels[level].name, spelling))
		level++;
	free(spelling);
	return level;
}

struct list
level_names(void)
{
	struct list names = {0};

	for (enum level level = 0; level < LEVEL_COUNT; level++)
		list_add(&names, levels[level].name);
	return names;
}

level_set
levels_with(size_t offset_of_flag)
{
	level_set set = 0;

	for (enum level level = 0; level < LEVEL_COUNT; level++)
		if (*(const bool *)((const char *)&levels[level] + offset_of_flag))
			set |= LEVEL_BIT(level);
	return set;
}

enum level
level_first(level_set set)
{
	enum level level = 0;

	while (level < LEVEL_COUNT && !(set & LEVEL_BIT(level)))
		level++;
	return level;
}

level_set
level_all(void)
{
	return (LEVEL_BIT(LEVEL_COUNT) - 1) & ~LEVEL_BIT(LEVEL_EXECUTION_LIGHT) & ~LEVEL_BIT(LEVEL_RELEASE) &
	       ~LEVEL_BIT(LEVEL_SINCE);
}

enum level
level_prerequisite(enum level level)
{
	if (levels[level].needs == RESOURCE_NONE)
		return LEVEL_NONE;
	enum level provider = 0;
	while (provider < LEVEL_COUNT && levels[provider].provides != levels[level].needs)
		provider++;
	return provider;
}

bool
level_depends_on(enum level level, enum level other)
{
	while ((level = level_prerequisite(level)) != LEVEL_NONE)
		if (level == other)
			return true;
	return false;
}

level_set
level_resolve(level_set asked)
{
	level_set resolved = asked;

	for (enum level level = 0; level < LEVEL_COUNT; level++)
		for (enum level other = 0; other < level; other++)
			if ((asked & LEVEL_BIT(level)) && level_depends_on(level, other))
				resolved |= LEVEL_BIT(other);
	return resolved;
}
