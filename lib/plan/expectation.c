#include "plan/expectation.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "jq/assertion.h"
#include "plan/pattern.h"
#include "run/job.h"

static const struct key {
	const char *name;
	enum {
		TEXT,
		TEXTS,
		LIMIT,
		AMOUNT
	} kind;
	double most;
} keys[] = {
    {"assert", TEXTS, 0},       {"error", TEXT, 0},
    {"max_seconds", LIMIT, 0},  {"max_ram_gb", LIMIT, 0},
    {"max_vram_gb", LIMIT, 0},  {"ignore", TEXTS, 0},
    {"tolerance", AMOUNT, 255}, {"max_differing_percent", AMOUNT, 100},
    {"broken", TEXT, 0},
};

static json *
read_value(struct setting setting, const struct key *key)
{
	double number = json_is_number(setting.value) ? json_object_get_double(setting.value) : NAN;
	struct list texts = {0};
	const char *text = NULL;

	switch (key->kind) {
	case TEXTS:
		setting.field = &texts;
		setting_texts(&setting);
		return json_new_strings(&texts);
	case TEXT:
		setting.field = (void *)&text;
		setting_text(&setting);
		break;
	case LIMIT:
		if (!isfinite(number) || number <= 0)
			setting_refuse(&setting, "must be a number above 0, without quotes");
		break;
	case AMOUNT:
		if (!isfinite(number) || number < 0 || number > key->most)
			setting_refuse(&setting, "must be a number from 0 to %g, without quotes", key->most);
		break;
	}
	return json_share(setting.value);
}

static json *
read_key(const struct setting *setting, const char *name)
{
	struct list valid = {0};

	for (size_t i = 0; i < COUNT(keys); i++) {
		if (same(keys[i].name, name))
			return read_value(*setting, &keys[i]);
		list_add(&valid, keys[i].name);
	}
	setting_refuse(setting, "is an unknown key; %s",
	               json_is_object(setting->value) ? "put a workflow's name in quotes if it has a dot"
	                                              : setting_suggest(name, &valid));
	return NULL;
}

bool
expectations_take(const char *name, json *value)
{
	struct config scratch = {0};

	read_key(&(struct setting){&scratch, name, value, NULL}, name);
	return !scratch.error;
}

void
setting_expectations(const struct setting *setting)
{
	const char *form =
	    "must hold a table for each workflow; write [test.expect.NAME], and its keys under it";
	json *tables = json_new_object();

	*(json **)setting->field = tables;
	if (!json_is_object(setting->value))
		setting_refuse(setting, "%s", form);
	JSON_EACH_KEY (workflow, written, setting->value) {
		json *table = json_set(tables, workflow, json_new_object());
		if (!json_is_object(written))
			setting_refuse(setting, "%s", form);
		JSON_EACH_KEY (name, value, written) {
			struct setting member = {setting->config, strf("[test.expect.%s] %s", workflow, name),
			                         value, NULL};
			json_set(table, name, read_key(&member, name));
		}
	}
}

static struct list
names_of(const json *workflows)
{
	struct list names = {0};

	JSON_EACH (workflow, workflows)
		list_add(&names, json_string(workflow, "name"));
	return names;
}

static json *
find_workflow(const json *workflows, const char *name)
{
	JSON_EACH (workflow, workflows)
		if (same(json_string(workflow, "name"), name))
			return workflow;
	JSON_EACH (workflow, workflows) {
		const char *file = json_string(workflow, "file");
		if (same(file, name) || same(path_base(file), name))
			return workflow;
	}
	JSON_EACH (workflow, workflows)
		if (path_is_plain_name(name) && !strchr(name, '*') &&
		    same(json_string(workflow, "name"), path_safe_name(name)))
			return workflow;
	return NULL;
}

/* Lists add up, and any other value replaces an earlier one. */
static void
add_table(json *workflow, const json *table)
{
	json *joint = json_has(workflow, "expect") ? json_get(workflow, "expect")
	                                           : json_set(workflow, "expect", json_new_object());

	JSON_EACH_KEY (key, value, table) {
		if (!json_is_array(value))
			json_set(joint, key, json_share(value));
		else if (!json_has(joint, key))
			json_set(joint, key, json_new_array());
		JSON_EACH (item, value)
			json_add(json_get(joint, key), json_share(item));
	}
}

static const char *
check_assertions(const char *name, const json *table)
{
	JSON_EACH (filter, json_get(table, "assert")) {
		const char *error = assertion_syntax_error(json_as_string(filter));
		if (error)
			return strf(
			    "[test.expect.%s] assert `%s` is not valid jq: %s; correct it, see ct-expect(1)",
			    name, text_shorten(json_as_string(filter), 200), error);
	}
	return NULL;
}

static bool
add_to_all_covered(json *workflows, const char *pattern, const json *table)
{
	bool covers_any = false;

	JSON_EACH (workflow, workflows) {
		if (!pattern_covers(pattern, json_string(workflow, "file")))
			continue;
		add_table(workflow, table);
		covers_any = true;
	}
	return covers_any;
}

const char *
expectations_plan(const json *tables, json *workflows)
{
	struct list names = names_of(workflows), named = {0};

	JSON_EACH_KEY (name, table, tables) {
		if (!find_workflow(workflows, name) && !add_to_all_covered(workflows, name, table))
			return strf("[test.expect.%s] names no workflow of the pack; %s", name,
			            names.count ? setting_suggest(name, &names)
			                        : "add one, or remove the table");
		const char *error = check_assertions(name, table);
		if (error)
			return error;
	}
	JSON_EACH_KEY (name, table, tables) {
		json *workflow = find_workflow(workflows, name);
		if (!workflow)
			continue;
		if (list_has(&named, json_string(workflow, "name")))
			return strf("[test.expect.%s] is a second table for %s; merge the two", name,
			            json_string(workflow, "file"));
		list_add(&named, json_string(workflow, "name"));
		add_table(workflow, table);
	}
	return NULL;
}

const char *
expectations_references(const char *pack, const char *workflow)
{
	const char *all = strf("%s/" REFERENCES, pack);
	struct list folders = folder_names(all);

	/* An earlier ct kept characters such as ':' in a workflow's name. */
	LIST_EACH (folder, folders)
		if (!list_has(&folders, workflow) && path_is_plain_name(folder) &&
		    same(path_safe_name(folder), workflow))
			return strf("%s/%s", all, folder);
	return strf("%s/%s", all, workflow);
}

void
expectations_find_strays(const char *pack, const json *workflows, struct list *warnings)
{
	struct list folders = folder_names(strf("%s/" REFERENCES, pack)), names = names_of(workflows),
	            used = {0};

	LIST_EACH (name, names)
		list_add(&used, path_base(expectations_references(pack, name)));
	LIST_EACH (folder, folders)
		if (!list_has(&used, folder) && is_folder(strf("%s/" REFERENCES "/%s", pack, folder)))
			list_add(warnings,
			         strf(REFERENCES "/%s belongs to no workflow, so nothing is compared "
			                         "with it; rename or remove it",
			              folder));
}
