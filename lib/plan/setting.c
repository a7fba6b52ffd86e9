#include "plan/setting.h"

#include <string.h>

#include "base/text.h"
#include "run/rule.h"

#define MAX_MEGABYTES 100000
#define MAX_SECONDS (365 * 24 * 3600)
#define MIN_HEIGHT 100
/* At 16:9, a width of 16,384. */
#define MAX_HEIGHT 9216

void
setting_refuse(const struct setting *setting, const char *format, ...)
{
	struct buf error = {0};
	va_list args;

	if (setting->config->error)
		return;
	buf_printf(&error, "%s ", setting->name);
	va_start(args, format);
	buf_vprintf(&error, format, args);
	va_end(args);
	setting->config->error = error.data;
}

static void
expect(const struct setting *setting, const char *what)
{
	const char *found = json_object_to_json_string_ext(setting->value, JSON_C_TO_STRING_NOSLASHESCAPE);

	setting_refuse(setting, "must be %s, not %s", what, text_shorten(found, 60));
}

char *
setting_suggest(const char *word, const struct list *valid)
{
	const char *nearest = text_nearest(word, valid);

	return nearest ? strf("did you mean \"%s\"?", nearest)
	               : strf("use one of: %s", list_join(valid, ", "));
}

static bool
is_text(json *value)
{
	return json_as_string(value) && *json_as_string(value);
}

void
setting_text(const struct setting *setting)
{
	if (is_text(setting->value))
		*(const char **)setting->field = json_as_string(setting->value);
	else
		expect(setting, "text in quotes");
}

static struct list
texts(const struct setting *setting)
{
	struct list words = {0};

	if (is_text(setting->value))
		list_add(&words, json_as_string(setting->value));
	JSON_EACH (item, setting->value)
		if (is_text(item))
			list_add(&words, json_as_string(item));
	if (words.count != (json_is_array(setting->value) ? json_count(setting->value) : 1))
		expect(setting, "text in quotes, or a list of such");
	return words;
}

void
setting_texts(const struct setting *setting)
{
	*(struct list *)setting->field = texts(setting);
}

static bool
flag(const struct setting *setting)
{
	if (!json_object_is_type(setting->value, json_type_boolean))
		expect(setting, "true or false, without quotes");
	return json_object_get_boolean(setting->value);
}

void
setting_flag(const struct setting *setting)
{
	*(bool *)setting->field = flag(setting);
}

void
setting_claim(const struct setting *setting)
{
	*(enum claim *)setting->field = flag(setting) ? CLAIM_YES : CLAIM_NO;
}

void
setting_seconds(const struct setting *setting)
{
	double seconds = json_object_get_double(setting->value);

	if (json_is_number(setting->value) && seconds > 0 && seconds <= MAX_SECONDS)
		*(double *)setting->field = seconds;
	else
		expect(setting, "a number of seconds, above 0 and at most a year");
}

void
setting_megabytes(const struct setting *setting)
{
	double megabytes = json_object_get_double(setting->value);

	if (json_is_number(setting->value) && megabytes >= 0 && megabytes <= MAX_MEGABYTES)
		*(double *)setting->field = megabytes;
	else
		expect(setting, "a number of megabytes, from 0 to 100000");
}

void
setting_percent(const struct setting *setting)
{
	double percent = json_object_get_double(setting->value);

	if (json_is_number(setting->value) && percent >= 0 && percent <= 100)
		*(double *)setting->field = percent;
	else
		expect(setting, "a number from 0 to 100");
}

void
setting_test_paths(const struct setting *setting)
{
	struct list *paths = setting->field;

	if (!json_object_is_type(setting->value, json_type_boolean))
		*paths = texts(setting);
	else if (json_object_get_boolean(setting->value))
		list_add(paths, ".");
}

void
setting_height(const struct setting *setting)
{
	int height = json_object_get_int(setting->value);

	if (json_object_is_type(setting->value, json_type_int) && height >= MIN_HEIGHT &&
	    height <= MAX_HEIGHT)
		*(double *)setting->field = height;
	else
		expect(setting, strf("a height in pixels, from %d to %d", MIN_HEIGHT, MAX_HEIGHT));
}

void
setting_levels(const struct setting *setting)
{
	struct list names = texts(setting), valid = level_names();
	level_set set = 0;

	list_add(&valid, "all");
	LIST_EACH (name, names) {
		if (same(name, "all")) {
			set |= level_all();
		} else if (same(name, "accel")) {
			set |= LEVEL_BIT(LEVEL_SYNTAX);
			setting->config->lists_accel = true;
		} else if (level_named(name) != LEVEL_NONE) {
			set |= LEVEL_BIT(level_named(name));
		} else {
			setting_refuse(setting, "has the unknown level \"%s\"; %s", name,
			               setting_suggest(name, &valid));
			return;
		}
	}
	if (!set)
		setting_refuse(setting,
		               "is empty, so nothing would be tested; list a level, or remove the key");
	if ((set & LEVEL_BIT(LEVEL_EXECUTION)) && (set & LEVEL_BIT(LEVEL_EXECUTION_LIGHT)))
		setting_refuse(
		    setting,
		    "has both execution_light and execution%s; a run ends in one of them, so keep one",
		    list_has(&names, "all") ? " (which \"all\" includes)" : "");
	*(level_set *)setting->field = set;
}

enum lane
setting_lane(struct config *config, const char *name)
{
	enum lane lane = lane_named(name);

	if (lane != LANE_NONE && ends_with(name, "gpu"))
		list_add(&config->warnings,
		         strf("the lane %s is an old spelling; write %s", name, lane_name(lane)));
	return lane;
}

void
setting_lanes(const struct setting *setting)
{
	struct list names = texts(setting), valid = lane_spellings();

	LIST_EACH (name, names) {
		enum lane lane = setting_lane(setting->config, name);
		if (lane == LANE_NONE) {
			setting_refuse(setting, "has the unknown lane \"%s\"; %s", name,
			               setting_suggest(name, &valid));
			return;
		}
		*(lane_set *)setting->field |= LANE_BIT(lane);
	}
}

void
setting_known_rules(const struct setting *setting)
{
	struct list ids = texts(setting), valid = rule_ids();

	*(struct list *)setting->field = ids;
	LIST_EACH (id, ids)
		if (!list_has(&valid, id))
			setting_refuse(setting, "has the unknown rule \"%s\"; %s", id,
			               text_nearest(id, &valid) ? setting_suggest(id, &valid)
			                                        : "ct-findings(7) lists them");
}

void
setting_rules(const struct setting *setting)
{
	const struct config *config = setting->config;

	setting_known_rules(setting);
	LIST_EACH (id, *(struct list *)setting->field) {
		if (list_has(&config->lint_ignore, id) && list_has(&config->lint_error, id))
			setting_refuse(setting, "has \"%s\", which is both ignored and an error; keep one",
			               id);
		if (list_has(&config->lint_warning, id) &&
		    (list_has(&config->lint_ignore, id) || list_has(&config->lint_error, id)))
			setting_refuse(
			    setting, "has \"%s\", which is a warning and also ignored or an error; keep one",
			    id);
	}
}

static void
select_by_table(const struct setting *setting, struct selection *selection)
{
	JSON_EACH_KEY (key, value, setting->value) {
		struct list valid = {WORDS("exclude", "include"), 2};
		if (!list_has(&valid, key)) {
			setting_refuse(setting, "has the unknown key \"%s\"; %s", key,
			               setting_suggest(key, &valid));
			return;
		}
		*(same(key, "include") ? &selection->listed : &selection->excluded) =
		    texts(&(struct setting){setting->config, strf("%s.%s", setting->name, key), value, NULL});
	}
	selection->all = !json_has(setting->value, "include");
}

static void
select_by_list(const struct setting *setting, struct selection *selection)
{
	struct list names = texts(setting), excluded = {0};

	LIST_EACH (name, names) {
		list_add(*name == '!' ? &selection->excluded : &selection->listed, name + (*name == '!'));
		if (*name == '!')
			list_add(&excluded, name + 1);
	}
	if (!excluded.count)
		return;
	selection->all = true;
	list_add(&setting->config->warnings,
	         strf("\"!name\" in %s is an old spelling; write { exclude = [\"%s\"] }", setting->name,
	              list_join(&excluded, "\", \"")));
	if (excluded.count < names.count)
		list_add(&setting->config->warnings, strf("%s mixes \"!name\" with plain names, so it means "
		                                          "all but the excluded; keep one kind",
		                                          setting->name));
}

void
setting_selection(const struct setting *setting)
{
	struct selection *selection = setting->field;

	selection->key = setting->name;
	if (json_is_object(setting->value))
		select_by_table(setting, selection);
	else if (same(json_as_string(setting->value), "all"))
		selection->all = true;
	else if (!json_is_array(setting->value) && !is_text(setting->value))
		expect(setting, "\"all\", \"none\", a list of workflows or { exclude = [...] }");
	else if (!same(json_as_string(setting->value), "none"))
		select_by_list(setting, selection);
}

/* TOML reads Node.input as a table in a table, and "Node.input" as one key. */
static void
flatten_inputs(const struct setting *setting, const char *prefix, json *table, bool takes_lists)
{
	JSON_EACH_KEY (key, value, table) {
		char *input = strf("%s%s", prefix, key);
		if (json_is_object(value))
			flatten_inputs(setting, strf("%s.", input), value, takes_lists);
		else if ((json_is_array(value) || !takes_lists) && strchr(input, '.'))
			json_set(*(json **)setting->field, input, json_share(value));
		else
			setting_refuse(setting, "cannot use \"%s\"; write Node.input = %s", input,
			               takes_lists ? "[\"value\", ...]" : "value");
	}
}

void
setting_coverage_inputs(const struct setting *setting)
{
	if (json_is_object(setting->value))
		flatten_inputs(setting, "", setting->value, true);
	else
		expect(setting, "a table of Node.input = [\"value\", ...]");
}

void
setting_smoke_inputs(const struct setting *setting)
{
	if (json_is_object(setting->value))
		flatten_inputs(setting, "", setting->value, false);
	else
		expect(setting, "a table of Node.input = value");
}
