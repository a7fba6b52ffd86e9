#include "plan/config_reader.h"

#include <string.h>

#include "base/text.h"
#include "plan/expectation.h"
#include "plan/waivers.h"

#define FIELD(name) offsetof(struct config, name)
#define LANE_FIELD(name) offsetof(struct lane_config, name)
/* Stands for the table of any lane. Its keys' fields are in struct lane_config. */
#define ANY_LANE "test.LANE"
#define CONSTRUCTOR_SECONDS 60
#define NO_EFFECT "has no effect; remove it"
#define NOW_CPU "is an old spelling, read only when there is no cpu, cuda or rocm; write cpu"

static setting_reader read_platforms, read_singular_table;

static const struct key {
	const char *table, *name;
	setting_reader *read; /* NULL takes any value, and drops it */
	size_t field;
	const char *warning; /* marks an old key, which is never suggested; "" when read gives its own */
} keys[] = {
    {"test", "levels", setting_levels, FIELD(levels), NULL},
    {"test", "comfyui_version", setting_text, FIELD(comfyui_version), NULL},
    {"test", "frontend_version", setting_text, FIELD(frontend_version), NULL},
    {"test", "python_version", setting_texts, FIELD(python_versions), NULL},
    {"test", "torch_version", setting_text, FIELD(torch_version), NULL},
    {"test", "extra_pip_indices", setting_texts, FIELD(extra_pip_indices), NULL},
    {"test", "inputs", setting_texts, FIELD(inputs), NULL},
    {"test", "res", setting_height, FIELD(res), NULL},
    {"test", "custom", setting_text, FIELD(custom), NULL},
    {"test", "models", setting_text, FIELD(models), NULL},
    {"test", "download_mb", setting_megabytes, FIELD(download_megabytes), NULL},
    {"test", "pytest", setting_test_paths, FIELD(pytest), NULL},
    {"test", "boot_timeout", setting_seconds, FIELD(boot_timeout), NULL},
    {"test", "install_timeout", setting_seconds, FIELD(install_timeout), NULL},
    {"test", "constructor_timeout", setting_seconds, FIELD(constructor_timeout), NULL},
    {"test", "require_all_nodes", setting_flag, FIELD(require_all_nodes), NULL},
    {"test", "expect", setting_expectations, FIELD(expectations), NULL},
    {"test.workflows", "repeat", setting_flag, FIELD(repeat), NULL},
    {"test.workflows", "stand_ins", setting_claim, FIELD(stand_ins), NULL},
    {"test.workflows", "cpu", setting_selection, FIELD(cpu), NULL},
    {"test.workflows", "cuda", setting_selection, FIELD(cuda), NULL},
    {"test.workflows", "rocm", setting_selection, FIELD(rocm), NULL},
    {"test.workflows", "exclude", setting_texts, FIELD(excluded), NULL},
    {"test.workflows", "timeout", setting_seconds, FIELD(timeout), NULL},
    {"test.lanes", "lanes", setting_lanes, FIELD(claimed), NULL},
    {"test.coverage", "inputs", setting_coverage_inputs, FIELD(coverage_inputs), NULL},
    {"test.coverage", "exempt", setting_texts, FIELD(coverage_exempt), NULL},
    {"test.coverage", "threshold", setting_percent, FIELD(coverage_threshold), NULL},
    {"test.coverage", "lines", setting_percent, FIELD(least_lines), NULL},
    {"test.smoke", "exclude", setting_texts, FIELD(smoke.exclude), NULL},
    {"test.smoke", "inputs", setting_smoke_inputs, FIELD(smoke.inputs), NULL},
    {"test.smoke", "budget", setting_seconds, FIELD(smoke.budget), NULL},
    {"test.smoke", "timeout", setting_seconds, FIELD(smoke.timeout), NULL},
    {"test.verification", "expected_nodes", setting_texts, FIELD(expected_nodes), NULL},
    {"test.javascript", "namespaces", setting_texts, FIELD(javascript_namespaces), NULL},
    {"test.lint", "ignore", setting_rules, FIELD(lint_ignore), NULL},
    {"test.lint", "error", setting_rules, FIELD(lint_error), NULL},
    {"test.lint", "warning", setting_rules, FIELD(lint_warning), NULL},
    {"test.lint", "nodes", setting_scoped_rules, FIELD(lint_nodes), NULL},
    {"test.lint", "workflows", setting_scoped_rules, FIELD(lint_workflows), NULL},
    {ANY_LANE, "levels", setting_levels, LANE_FIELD(levels), NULL},
    {ANY_LANE, "skip_workflow", setting_flag, LANE_FIELD(skip_workflow), NULL},
    {ANY_LANE, "enabled", setting_claim, LANE_FIELD(enabled), NULL},
    {ANY_LANE, "comfyui_portable_version", NULL, 0, NULL},

    {"test", "platforms", read_platforms, 0, ""},
    {"test", "workflow", read_singular_table, 0, ""},
    {"test", "name", NULL, 0, NO_EFFECT},
    {"test", "cpu_only", NULL, 0, NO_EFFECT},
    {"test", "publish", NULL, 0, NO_EFFECT},
    {"test", "timeout", NULL, 0,
     "has no effect; write [test.workflows] timeout, boot_timeout or install_timeout"},
    {"test", "screenshot", NULL, 0, NO_EFFECT},
    {"test", "execution_screenshot", NULL, 0, NO_EFFECT},
    {"test.workflows", "screenshot", NULL, 0, NO_EFFECT},
    {"test.workflows", "execution_screenshot", NULL, 0, NO_EFFECT},
    {"test.workflows", "gpu", setting_selection, FIELD(old_cuda), "is an old spelling; write cuda"},
    {"test.workflows", "run", setting_selection, FIELD(old_cpu), NOW_CPU},
    {"test.workflows", "files", setting_selection, FIELD(old_cpu), NOW_CPU},
    {"test.workflows", "file", setting_selection, FIELD(old_cpu), NOW_CPU},
    {0},
};

struct table {
	const char *path;    /* as in keys; "" for the document */
	const char *written; /* as in the file */
	void *fields;
};

static char *
join(const char *table, const char *name)
{
	return strf("%s%s%s", table, *table ? "." : "", name);
}

static const struct key *
find_key(const char *table, const char *name)
{
	for (const struct key *key = keys; key->name; key++)
		if (same(key->table, table) && same(key->name, name))
			return key;
	return NULL;
}

/* The tables that lie directly in a table, lanes apart. */
static struct list
inner_tables(const char *table)
{
	struct list names = {0};
	const char *prefix = join(table, "");

	for (const struct key *key = keys; key->name; key++) {
		if (!starts_with(key->table, prefix) || same(key->table, ANY_LANE))
			continue;
		const char *name = key->table + strlen(prefix);
		if (!strchr(name, '.') && !list_has(&names, name))
			list_add(&names, name);
	}
	return names;
}

static struct list
names_in(const char *table)
{
	struct list names = {0}, tables = inner_tables(table);

	for (const struct key *key = keys; key->name; key++)
		if (same(key->table, table) && !key->warning)
			list_add(&names, key->name);
	LIST_EACH (name, tables)
		list_add(&names, name);
	return names;
}

static bool
would_take(const struct key *key, json *value)
{
	struct config scratch = config_read(NULL);
	char *fields = same(key->table, ANY_LANE) ? (char *)scratch.lanes : (char *)&scratch;

	if (key->read)
		key->read(&(struct setting){&scratch, key->name, value, fields + key->field});
	return !scratch.error;
}

/* Only those where the value would be valid. */
static struct list
places_for(const char *name, json *value)
{
	struct list places = {0};

	for (const struct key *key = keys; key->name; key++) {
		bool is_lanes = same(key->table, ANY_LANE);
		if (same(key->name, name) && !key->warning && !(is_lanes && places.count) &&
		    would_take(key, value))
			list_add(&places, is_lanes ? "a lane's table, such as [test.linux-cpu]"
			                           : strf("[%s]", key->table));
	}
	if (expectations_take(name, value))
		list_add(&places, "[test.expect.NAME], with a workflow's name");
	return places;
}

static void
refuse_key(const struct setting *setting, const char *table, const char *name)
{
	struct list valid = names_in(table), lanes = lane_spellings(), in_test = inner_tables("test");
	struct list places = places_for(name, setting->value);

	if (same(table, "test.workflows") && same(name, "include"))
		setting_refuse(setting, "is in the wrong place; write cpu = { include = [...] }");
	if (list_has(&in_test, name) && json_is_object(setting->value))
		setting_refuse(setting, "is in the wrong place; write [test.%s]", name);
	if (same(name, "workflows") && !json_is_object(setting->value))
		setting_refuse(setting, "is in the wrong place; write cpu = [...] under [test.workflows]");
	if (places.count && json_is_object(setting->value) && starts_with(places.items[0], "[test"))
		setting_refuse(setting, "is in the wrong place; write %.*s.%s]",
		               (int)strlen(places.items[0]) - 1, places.items[0], name);
	if (places.count)
		setting_refuse(setting, "is in the wrong place; move it under %s",
		               list_join(&places, " or "));
	if (same(table, "test") && json_is_object(setting->value))
		list_extend(&valid, lanes.items);
	setting_refuse(setting, "is an unknown key; %s", setting_suggest(name, &valid));
}

static void read_table(const struct setting *setting, struct table table);

static void
read_lane_table(const struct setting *setting, const char *name)
{
	struct lane_config *lane = &setting->config->lanes[setting_lane(setting->config, name)];

	if (lane->table)
		setting_refuse(setting, "is the same lane as [%s]; merge the two tables", lane->table);
	lane->table = join("test", name);
	read_table(setting, (struct table){ANY_LANE, lane->table, lane});
}

static void
read_member(struct config *config, struct table table, const char *name, json *value)
{
	const struct key *key = find_key(table.path, name);
	struct list tables = inner_tables(table.path);
	struct setting setting = {config, name, value, NULL};

	if (json_is_object(value) && !(key && key->read == setting_selection))
		setting.name = strf("[%s]", join(table.written, name));
	else if (*table.written)
		setting.name = strf("[%s] %s", table.written, name);
	if (key) {
		setting.field = (char *)table.fields + key->field;
		if (key->warning && *key->warning)
			list_add(&config->warnings, strf("%s %s", setting.name, key->warning));
		if (key->read)
			key->read(&setting);
	} else if (list_has(&tables, name)) {
		read_table(&setting,
		           (struct table){join(table.path, name), join(table.written, name), config});
	} else if (same(table.path, "test") && lane_named(name) != LANE_NONE) {
		read_lane_table(&setting, name);
	} else {
		refuse_key(&setting, table.path, name);
	}
}

static void
read_table(const struct setting *setting, struct table table)
{
	if (!json_is_object(setting->value)) {
		struct list valid = names_in(table.path);
		setting_refuse(setting, "must be a table; write [%s] on a line of its own, and under it: %s",
		               table.written, list_join(&valid, ", "));
	}
	JSON_EACH_KEY (name, value, setting->value)
		if (!setting->config->error)
			read_member(setting->config, table, name, value);
}

static void
read_singular_table(const struct setting *setting)
{
	list_add(&setting->config->warnings, "[test.workflow] is an old spelling; write [test.workflows]");
	read_table(setting, (struct table){"test.workflows", "test.workflow", setting->config});
}

static void
read_platform_flag(struct setting *setting, const char *name)
{
	struct list valid = lane_spellings();
	enum lane lane = lane_named(name);
	bool claimed = false;

	list_add(&valid, "platforms");
	if (lane == LANE_NONE) {
		setting_refuse(setting, "is an unknown key; %s", setting_suggest(name, &valid));
		return;
	}
	setting_flag(&(struct setting){setting->config, setting->name, setting->value, &claimed});
	*(claimed ? &setting->config->claimed : &setting->config->disclaimed) |= LANE_BIT(lane);
}

/* A list of lanes, or a flag for each. */
static void
read_platforms(const struct setting *setting)
{
	struct config *config = setting->config;

	if (!json_is_object(setting->value))
		setting_refuse(setting, "is in the wrong place; write lanes = [...] under [test.lanes]");
	JSON_EACH_KEY (name, value, setting->value) {
		struct setting member = {config, strf("[test.platforms] %s", name), value, &config->claimed};
		if (same(name, "platforms"))
			setting_lanes(&member);
		else
			read_platform_flag(&member, name);
	}
	struct list lanes = lane_names(config->claimed);
	const char *quote = lanes.count ? "\"" : "";
	list_add(&config->warnings,
	         strf("[test.platforms] is an old spelling; write [test.lanes] lanes = [%s%s%s]", quote,
	              list_join(&lanes, "\", \""), quote));
}

static void
settle(struct config *config)
{
	if (!config->cuda.key)
		config->cuda = config->old_cuda;
	if (!config->cpu.key && !config->cuda.key && !config->rocm.key)
		config->cpu = config->old_cpu;
	for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
		if (config->lanes[lane].enabled == CLAIM_YES) {
			config->claimed |= LANE_BIT(lane);
			config->disclaimed &= ~LANE_BIT(lane);
		} else if (config->lanes[lane].enabled == CLAIM_NO) {
			config->disclaimed |= LANE_BIT(lane);
		}
	}
	config->claimed &= ~config->disclaimed;
	if (config->constructor_timeout == 0)
		config->constructor_timeout =
		    config->timeout < CONSTRUCTOR_SECONDS ? config->timeout : CONSTRUCTOR_SECONDS;
}

static void
settle_accel(struct config *config)
{
	const char *rule = "cuda-package-import";

	if (config->lists_accel && !list_has(&config->lint_ignore, rule) &&
	    !list_has(&config->lint_warning, rule))
		list_add(&config->lint_error, rule);
}

struct config
config_read(json *document)
{
	struct config config = {
	    .comfyui_version = "latest",
	    .res = 1080,
	    .timeout = 3600,
	    .boot_timeout = 600,
	    .install_timeout = 3600,
	    .coverage_threshold = 100,
	    .coverage_inputs = json_new_object(),
	    .smoke = {.inputs = json_new_object(), .budget = 300, .timeout = 10},
	};

	if (document)
		read_table(&(struct setting){&config, "the document", document, NULL},
		           (struct table){"", "", &config});
	settle(&config);
	settle_accel(&config);
	return config;
}
