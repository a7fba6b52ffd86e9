#include "judge/case_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/record.h"
#include "base/text.h"
#include "graph/links.h"

static const char *const kind_names[] = {[LINE_PACK] = "pack", [LINE_CASE] = "case", [LINE_NODE] = "node"};
static const char *const role_names[] = {
    [CASE_PLAIN] = "plain",     [CASE_FALLBACK] = "fallback", [CASE_VARIATION] = "variation",
    [CASE_CONTROL] = "control", [CASE_REPLAY] = "replay",     [CASE_WORKFLOW] = "workflow",
};
static const char *const law_names[] = {
    [LAW_BATCH] = "batch", [LAW_DEVICE] = "device", [LAW_MODEL] = "model", [LAW_SEED] = "seed",
    [LAW_CACHE] = "cache", [LAW_FILE] = "file",     [LAW_FREED] = "freed", [LAW_MEMORY] = "memory",
};

/* clang-format off */
static const struct record_key pack_keys[] = {
	KEY(pack_record, name), KEY(pack_record, guard), KEY(pack_record, nodes),
	KEY(pack_record, has_gpu), KEY(pack_record, unchecked), OPTIONAL_KEY(pack_record, has_simulated_gpu), {0},
};
static const struct record_key case_keys[] = {
	KEY(case_record, id), KEY(case_record, node), KEY(case_record, node_id),
	ENUM_KEY(case_record, role, role_names), OPTIONAL_KEY(case_record, control_of),
	KEY(case_record, variation), OPTIONAL_KEY(case_record, varied), KEY(case_record, prompt),
	KEY(case_record, without_pnginfo), KEY(case_record, on_empty_cache), KEY(case_record, family),
	KEY(case_record, family_is_named), KEY(case_record, allowed_seconds),
	KEY(case_record, has_made_up_text), KEY(case_record, is_sampled),
	KEY(case_record, has_latent), KEY(case_record, is_output_node), KEY(case_record, connects_optional),
	KEY(case_record, fills_texts), KEY(case_record, avoids_zero), KEY(case_record, is_larger), KEY(case_record, crashed_on_weights),
	OPTIONAL_KEY(case_record, failed_after),
	KEY(case_record, names_stand_in), KEY(case_record, has_guess), KEY(case_record, optional_inputs),
	ENUM_KEY(case_record, law, law_names), OPTIONAL_KEY(case_record, compared),
	OPTIONAL_KEY(case_record, in_half_precision), OPTIONAL_KEY(case_record, varies_text), OPTIONAL_KEY(case_record, was_cached),
	OPTIONAL_KEY(case_record, keeps_model), OPTIONAL_KEY(case_record, is_unsteady), OPTIONAL_KEY(case_record, inputs),
	OPTIONAL_KEY(case_record, is_abridged), OPTIONAL_KEY(case_record, samplings), OPTIONAL_KEY(case_record, lines),
	OPTIONAL_KEY(case_record, has_pictures_on_card), OPTIONAL_KEY(case_record, ran_on_cpu),
	OPTIONAL_KEY(case_record, card_bytes), OPTIONAL_KEY(case_record, card_held),
	KEY(case_record, reply), KEY(case_record, outputs), OPTIONAL_KEY(case_record, crash),
	OPTIONAL_KEY(case_record, limit), OPTIONAL_KEY(case_record, stack), KEY(case_record, seconds), {0},
};
static const struct record_key node_keys[] = {
	KEY(node_record, node), KEY(node_record, reason), KEY(node_record, why), KEY(node_record, cases_left),
	KEY(node_record, thumbnail), {0},
};
/* clang-format on */

/* False if it lacks what its readers count on. */
static bool
load_line(json *document, struct case_line *line)
{
	const struct case_record *record = &line->smoke_case;

	*line =
	    (struct case_line){ENUM_NAMED(kind_names, json_string(document, "record")), .document = document};
	if (line->kind == LINE_PACK) {
		record_load(document, pack_keys, &line->pack);
		return line->pack.name;
	}
	if (line->kind == LINE_NODE) {
		record_load(document, node_keys, &line->node);
		return line->node.node && line->node.cases_left >= 0 && !line->node.reason == !line->node.why;
	}
	record_load(document, case_keys, &line->smoke_case);
	line->smoke_case.facts = journal_load(json_share(json_get(document, "facts")));
	if (record->role == CASE_WORKFLOW)
		return line->kind && record->id && record->node;
	const char *type = record->node_id ? prompt_type(record->prompt, record->node_id) : NULL;
	return line->kind && record->id && record->role && record->node && type &&
	       (record->role == CASE_CONTROL || same(record->node, type));
}

bool
case_file_next(struct case_reader *reader, struct case_line *line)
{
	size_t length;
	const char *start;

	journal_free(&line->smoke_case.facts);
	json_free(line->document);
	*line = (struct case_line){0};
	if (!reader->offset && starts_with(reader->text.data, BYTE_ORDER_MARK))
		reader->offset = strlen(BYTE_ORDER_MARK);
	do {
		if (reader->offset >= reader->text.length)
			return false;
		start = reader->text.data + reader->offset;
		const char *end = memchr(start, '\n', reader->text.length - reader->offset);
		length = end ? (size_t)(end - start) : reader->text.length - reader->offset;
		reader->offset += length + 1;
		reader->line_number++;
	} while (strspn(start, " \t\r") >= length);
	if (load_line(json_parse(start, length, NULL), line))
		return true;
	reader->error =
	    strf("line %zu is %s", reader->line_number,
	         line->document ? "no record of " CASE_FILE : "not one whole JSON object in UTF-8");
	return false;
}

char *
case_line_text(const struct case_line *line)
{
	json *document = json_new_object();

	json_set_string(document, "record", kind_names[line->kind]);
	if (line->kind == LINE_PACK)
		record_save(document, pack_keys, &line->pack);
	else if (line->kind == LINE_NODE)
		record_save(document, node_keys, &line->node);
	else
		json_set(record_save(document, case_keys, &line->smoke_case), "facts",
		         json_share(line->smoke_case.facts.lines));
	char *text = json_text(document);
	json_free(document);
	return text;
}

struct case_record
case_record_keep(const struct case_record *record)
{
	json *document = record_save(json_new_object(), case_keys, record);
	struct case_record kept = {0};

	json_object_object_del(document, "lines");
	record_load(document, case_keys, &kept);
	return kept;
}

char *
case_id(const struct case_record *record)
{
	char *prompt = json_text(record->prompt);
	char *all =
	    strf("%s %s %s %d %s", text_or(record->node_id, record->node),
	         record->law >= LAW_SEED ? law_names[record->law] : role_names[record->role],
	         text_or(record->control_of, ""),
	         record->without_pnginfo + 2 * record->in_half_precision + 4 * record->has_pictures_on_card,
	         prompt);
	char *id = text_digest(all, strlen(all));

	free(prompt);
	free(all);
	return id;
}
