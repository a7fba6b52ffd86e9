#include "gpu/replaying.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "graph/links.h"
#include "graph/loaders.h"
#include "judge/replays.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "server/supplied_files.h"
#include "smoke/runner.h"

/* Each call into torch goes through Python here. */
#define SLOWDOWN 3
#define LEAST_WORKFLOW_SECONDS 60
#define NO_TIME "was not reached in time ([test.smoke] budget)"

#define CHOSEN_EACH(each, choice)                                                                            \
	for (struct chosen_case *each = (choice).items; each && each < (choice).items + (choice).count;      \
	     each++)

/* For the CPU's sake, the pack's loaders were given float32. original is a workflow's own, or NULL. */
static json *
in_usual_precision(const struct recorder *recorder, const struct case_record *record, const json *original)
{
	const char *text = json_text(record->prompt);
	json *prompt = json_parse(text, strlen(text), NULL);

	JSON_EACH_KEY (id, node, prompt) {
		const char *type = json_string(node, "class_type");
		if (same(id, record->node_id) || !json_includes(recorder->verdict.pack.nodes, type))
			continue;
		struct inputs inputs = schema_inputs(json_get(recorder->object_info, type));
		ITEM_EACH (struct input, input, inputs) {
			json *usual = original ? json_get(prompt_inputs(original, id), input->name)
			                       : json_get(input->options, "default");
			if (!original && !usual)
				usual = json_at(input->choices, 0);
			if (usual && !same(input->name, record->varied) &&
			    same(json_as_string(full_precision_in(input)),
			         json_string(json_get(node, "inputs"), input->name)))
				json_set(json_get(node, "inputs"), input->name, json_share(usual));
		}
	}
	return prompt;
}

/* Whether it ran. An earlier case may have left a model on the wrong device, so a failure has to repeat. */
static bool
replay(struct recorder *recorder, struct case_record *record, double deadline)
{
	struct replay_outcome outcome = {0};

	record->prompt = in_usual_precision(recorder, record, NULL);
	record->id = case_id(record);
	record->allowed_seconds *= SLOWDOWN;
	record->limit = NO_TIME;
	for (int run = 0; run < 2 && !outcome.ran && !outcome.is_unproved &&
	                  (run || (clock_now() < deadline && !runner_debugger_was_quit()));
	     run++) {
		record->on_empty_cache |= run;
		recorder_run(recorder, record);
		outcome = judge_replay(record, &recorder->verdict.pack);
	}
	return outcome.ran;
}

static void
replay_chosen(struct recorder *recorder, struct chosen_case *chosen, double deadline)
{
	struct case_record record = chosen->record;
	bool ran = true;

	if (chosen->touches_device) {
		ran = replay(recorder, &record, deadline);
		chosen->keeps_memory = ran && journal_first(record.facts, FACT_CARD).kept_bytes > 0;
		recorder_add_case(recorder, &record);
	}
	if (!ran || !chosen->takes_pictures)
		return;
	record = chosen->record;
	record.has_pictures_on_card = true;
	record.variation = strf("%s, its pictures on the card as under --gpu-only",
	                        text_or(record.variation, "with plain inputs"));
	replay(recorder, &record, deadline);
	recorder_add_case(recorder, &record);
}

/* Each costs several runs and collections, so only the nodes that have left something there get one. */
static void
replay_for_memory(struct recorder *recorder, const struct choice_of_cases *choice, double deadline)
{
	const json *holders = runner_free_card();
	struct list done = {0};

	/* A case that kept something itself comes first. For a hook, any of its node has to do. */
	for (int pass = 0; pass < 2; pass++) {
		CHOSEN_EACH (chosen, *choice) {
			struct case_record record = chosen->record;
			bool holds = json_number(json_get(holders, record.node), "bytes") > 0;
			if (list_has(&done, record.node) ||
			    !(pass ? holds && chosen->touches_device : chosen->keeps_memory))
				continue;
			list_add(&done, record.node);
			record.law = LAW_MEMORY;
			replay(recorder, &record, deadline);
			recorder_add_case(recorder, &record);
		}
	}
}

void
replay_cases(struct recorder *recorder, struct choice_of_cases *choice, double deadline)
{
	struct list families = {0};

	CHOSEN_EACH (chosen, *choice)
		if (!list_has(&families, text_or(chosen->record.family, "")))
			list_add(&families, text_or(chosen->record.family, ""));
	/* ComfyUI keeps only the last prompt's model. */
	LIST_EACH (family, families)
		CHOSEN_EACH (chosen, *choice)
			if (same(text_or(chosen->record.family, ""), family))
				replay_chosen(recorder, chosen, deadline);
	if (choice->count)
		replay_for_memory(recorder, choice, deadline);
}

void
replay_workflow(struct recorder *recorder, struct case_record record, double deadline)
{
	record.prompt =
	    in_usual_precision(recorder, &record, json_load(job_path(record.node, "prompt.json")));
	record.id = case_id(&record);
	record.allowed_seconds = fmax(record.seconds * SLOWDOWN, LEAST_WORKFLOW_SECONDS);
	record.limit = NO_TIME;
	if (clock_now() + record.seconds < deadline && runner_server()) {
		show_progress("gpu: %s", record.node);
		runner_free_card();
		supplied_files_place(json_load(job_path(record.node, "supply.json")));
		runner_run(&record, recorder->object_info);
	}
	recorder_add_case(recorder, &record);
}
