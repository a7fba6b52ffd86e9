#include "gpu/choosing.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "graph/links.h"
#include "judge/case.h"
#include "run/job.h"
#include "run/need.h"
#include "run/plan.h"
#include "run/rundir.h"

#define SOURCE_BYTES (16 * MIB)
#define DEVICE_WORDS WORDS("cuda", "gpu", "device", ".to(")
#define CHOICE_WORDS WORDS("cuda", "CUDA", "gpu", "GPU", "main_device", "fp16", "bf16", "float16", "bfloat16")
#define MODEL_TYPES WORDS("MODEL", "CLIP", "VAE", "CLIP_VISION", "CONTROL_NET", "UPSCALE_MODEL")

/* As keys, the numbers of the lines of one of the pack's files that speak of a device. */
static const json *
device_lines(const char *file)
{
	static json *by_file;
	struct buf source = {0};
	size_t number = 0;

	by_file = by_file ? by_file : json_new_object();
	if (json_has(by_file, file))
		return json_get(by_file, file);
	json *lines = json_set(by_file, file, json_new_object());
	file_read(strf("%s/%s", plan()->pack.dir, file), SOURCE_BYTES, &source);
	for (char *line = text_lower(buf_text(&source)), *end; line; line = end ? end + 1 : NULL) {
		if ((end = strchr(line, '\n')))
			*end = '\0';
		number++;
		if (any_word(contains, line, DEVICE_WORDS))
			json_set_flag(lines, strf("%zu", number), true);
	}
	buf_free(&source);
	return lines;
}

static bool
has_models(struct journal facts)
{
	JOURNAL_EACH (fact, facts)
		JSON_EACH (result, fact->counts.results)
			if (any_word(same, node_result_load(result).declared, MODEL_TYPES))
				return true;
	return journal_has(facts, FACT_WEIGHTS);
}

static bool
names_device(const struct case_record *record)
{
	JSON_EACH_KEY (file, numbers, record->lines)
		JSON_EACH (number, numbers)
			if (json_has(device_lines(file), json_object_get_string(number)))
				return true;
	return false;
}

/* As keys. What they make may lie on the card. */
static json *
nodes_that_name_device(struct case_reader reader)
{
	json *nodes = json_new_object();

	for (struct case_line line = {0}; case_file_next(&reader, &line);)
		if (names_device(&line.smoke_case))
			json_set_flag(nodes, line.smoke_case.node, true);
	return nodes;
}

static bool
touches_device(const struct case_record *record, const json *naming_nodes)
{
	JSON_EACH_KEY (id, node, record->prompt)
		if (!same(id, record->node_id) &&
		    json_has(naming_nodes, json_string_or(node, "class_type", "")))
			return true;
	return !record->lines || names_device(record) || record->family || has_models(record->facts);
}

static bool
takes_pictures(const struct case_record *record)
{
	static const json *object_info;

	object_info = object_info ? object_info : json_load(run_path("object_info.json"));
	JSON_EACH_KEY (name, value, prompt_inputs(record->prompt, record->node_id)) {
		const char *source =
		    link_source(value) ? prompt_type(record->prompt, link_source(value)) : NULL;
		const json *types = json_get(json_get(object_info, text_or(source, "")), "output");
		if (source &&
		    any_word(same, json_as_string(json_at(types, link_slot(value))), WORDS("IMAGE", "MASK")))
			return true;
	}
	return false;
}

/* Whether it is new. */
static bool
note(json *seen, const char *key)
{
	bool was_seen = json_has(seen, key);

	json_set_flag(seen, key, true);
	return !was_seen;
}

static json *
member(json *object, const char *key)
{
	return json_has(object, key) ? json_get(object, key) : json_set(object, key, json_new_object());
}

/* A choice of device or precision may take the lines that the default took. */
static bool
is_news(json *seen, const struct case_record *record, bool needs_gpu)
{
	bool is_new = note(seen, needs_gpu ? strf("/needs/%s", text_or(record->varied, "")) : "/first");

	JSON_EACH_KEY (id, node, record->prompt)
		JSON_EACH_KEY (input, value, json_get(node, "inputs"))
			if (any_word(starts_with, json_as_string(value), CHOICE_WORDS))
				is_new |= note(member(seen, "/choices"),
				               strf("%s=%s", input, json_as_string(value)));
	JSON_EACH_KEY (file, numbers, record->lines)
		JSON_EACH (number, numbers)
			is_new |= note(member(seen, file), json_object_get_string(number));
	return is_new;
}

static struct case_record
replay_of(const struct case_record *record, bool ran_on_cpu)
{
	struct case_record replay = case_record_keep(record);

	replay.reply = replay.inputs = replay.outputs = replay.samplings = replay.failed_after =
	    replay.compared = NULL;
	replay.on_empty_cache = replay.is_unsteady = replay.keeps_model = false;
	replay.role = CASE_REPLAY;
	replay.law = LAW_NONE;
	replay.control_of = replay.id;
	replay.ran_on_cpu = ran_on_cpu;
	return replay;
}

static void
consider(struct choice_of_cases *choice, const struct case_record *record, const struct pack_record *pack,
         json *node, const json *naming_nodes)
{
	struct case_outcome outcome = judge_case(record, pack);
	bool ran = outcome.end == CASE_RAN, needs_gpu = outcome.needs_gpu && !pack->has_simulated_gpu;

	json_free(outcome.findings);
	if (ran || needs_gpu)
		json_set_flag(node, ran ? "ran" : "needs_gpu", true);
	if (outcome.end == CASE_UNFED)
		json_set_flag(node, "is_unfed", true);
	if (!json_flag(node, "ran") || (!needs_gpu && (!ran || journal_has(record->facts, FACT_RAISED))) ||
	    record->in_half_precision || record->law >= LAW_SEED)
		return;
	struct chosen_case chosen = {.touches_device = !pack->has_simulated_gpu &&
	                                               (needs_gpu || touches_device(record, naming_nodes)),
	                             .takes_pictures = takes_pictures(record),
	                             .keeps_memory = journal_first(record->facts, FACT_CARD).kept_bytes > 0};
	if (!(chosen.touches_device || chosen.takes_pictures || chosen.keeps_memory) ||
	    !is_news(member(node, "seen"), record, needs_gpu))
		return;
	/* With a model that would double the time, so one case has to do. */
	if (chosen.takes_pictures && (record->family || has_models(record->facts)))
		chosen.takes_pictures = note(member(node, "seen"), "/pictures");
	chosen.record = replay_of(record, ran && !pack->has_simulated_gpu);
	choice->items = reallocate(choice->items, (choice->count + 1) * sizeof(chosen));
	choice->items[choice->count++] = chosen;
}

static void
find_stranded(struct choice_of_cases *choice, const json *nodes)
{
	bool any_needs_gpu = false;

	JSON_EACH_KEY (name, node, nodes)
		any_needs_gpu |= json_flag(node, "needs_gpu") && !json_flag(node, "ran");
	JSON_EACH_KEY (name, node, any_needs_gpu ? nodes : NULL)
		if (!json_flag(node, "ran") && (json_flag(node, "needs_gpu") || json_flag(node, "is_unfed")))
			list_add(&choice->stranded, name);
}

void
choose_cases(struct choice_of_cases *choice, const char *path, const struct list *only_nodes)
{
	struct case_reader reader = {0};
	struct pack_record pack = {.name = ""};
	json *nodes = json_new_object();

	file_read(path, CASE_FILE_MAX_BYTES, &reader.text);
	const json *naming_nodes = nodes_that_name_device(reader);
	for (struct case_line line = {0}; case_file_next(&reader, &line);) {
		const char *node = line.kind == LINE_CASE ? line.smoke_case.node : line.node.node;
		if (line.kind == LINE_PACK) {
			json_share(line.document);
			pack = line.pack;
		} else if (only_nodes->count && !list_has(only_nodes, node)) {
			continue;
		} else if (line.kind == LINE_CASE && line.smoke_case.role < CASE_CONTROL) {
			consider(choice, &line.smoke_case, &pack, member(nodes, node), naming_nodes);
		} else if (same(line.node.reason, "needs")) {
			json_set_flag(member(nodes, node), "is_unfed", true);
		}
	}
	if (reader.error)
		die(EXIT_TOOL, "%s is damaged: %s", path, reader.error);
	buf_free(&reader.text);
	find_stranded(choice, nodes);
}

bool
choose_workflow(const char *name, struct case_record *record)
{
	struct verdict verdict = verdict_of(name);
	struct journal facts = journal_load(json_load_lines(job_path(name, "witness.ndjson")));
	bool ran = verdict_has_passed(&verdict) && !journal_has(facts, FACT_RAISED);
	bool needs_gpu = false, can_tell = has_models(facts);

	JSON_EACH (need, verdict.ending.status == STATUS_FAIL ? NULL : verdict.needs)
		needs_gpu |= need_is(need, NEED_GPU);
	JOURNAL_EACH (fact, facts)
		can_tell |= fact->kind == FACT_CALL && fact->file && json_count(device_lines(fact->file));
	*record = (struct case_record){.node = name,
	                               .role = CASE_WORKFLOW,
	                               .prompt = json_load(job_prompt_path(name)),
	                               .ran_on_cpu = ran,
	                               .seconds = verdict.duration_seconds};
	return facts.count && record->prompt && (needs_gpu || (ran && can_tell));
}
