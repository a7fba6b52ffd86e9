#include "judge/registration.h"

#include <string.h>

#include "base/disk.h"
#include "base/text.h"
#include "judge/hooks.h"
#include "judge/package_changes.h"
#include "judge/traceback.h"
#include "run/cause.h"
#include "run/finding.h"
#include "run/witness.h"

struct judging {
	const struct registration *evidence;
	json *findings, *facts;
	struct fact import; /* the witness's account of importing the pack */
	struct fact loaded; /* and of the state once every pack was in */
	struct list nodes;
};

static struct fact
import_of(const struct registration *evidence, const char *pack)
{
	JOURNAL_EACH (fact, evidence->witness)
		if (fact->kind == FACT_IMPORTED && same(fact->pack, pack))
			return *fact;
	return (struct fact){0};
}

struct list
registration_claims(const struct registration *evidence)
{
	struct fact import = import_of(evidence, evidence->pack);
	struct list names = json_strings(import.declared);
	char *module = strf("custom_nodes.%s", evidence->pack);

	list_extend(&names, json_strings(import.injected).items);
	if (import.kind)
		return names;
	JSON_EACH_KEY (name, node, evidence->object_info)
		if (same(json_string(node, "python_module"), module))
			list_add(&names, name);
	return names;
}

/* Give a finding the pack's own frame, and the step the first traceback. */
static void
support(struct judging *judging, json *finding, const char *traceback)
{
	struct place place = traceback_blame(traceback, judging->evidence->pack);

	finding_locate(finding, place.file, place.line);
	if (!json_get(judging->facts, "traceback") && traceback && *traceback)
		json_set_string(judging->facts, "traceback", traceback);
}

/* What follows the pack's own path on the first log line that has the marker before it, or NULL. */
static const char *
logged_about_pack(const struct registration *evidence, const char *marker, const char *after)
{
	char *path = strf("custom_nodes/%s%s", evidence->pack, after);

	for (const char *at = evidence->log; (at = strstr(at, marker)); at++) {
		char *line = strf("%.*s\n", (int)strcspn(at, "\n"), at);
		if (contains(line, path))
			return text_trim(strstr(line, path) + strlen(path));
	}
	return NULL;
}

static void
check_prestartup(struct judging *judging)
{
	const struct registration *evidence = judging->evidence;
	const char *cause =
	    logged_about_pack(evidence, "Failed to execute startup-script", "/prestartup_script.py /");

	if (cause || logged_about_pack(evidence, "(PRESTARTUP FAILED)", "\n"))
		finding_locate(finding_add(judging->findings, SEVERITY_ERROR, "prestartup-failed",
		                           "PRESTARTUP FAILED: %s",
		                           cause ? cause : "prestartup_script.py raised"),
		               "prestartup_script.py", 0);
}

static void
check_import(struct judging *judging)
{
	const struct registration *evidence = judging->evidence;
	const char *cause = NULL;

	if (judging->import.kind && !judging->import.ok)
		cause = traceback_headline(judging->import.document);
	else if (!logged_about_pack(evidence, "(IMPORT FAILED)", "\n"))
		return;
	struct cause need = cause_of(judging->import.chain,
	                             (struct circumstances){evidence->pack, .has_gpu = evidence->has_gpu});
	struct place place = traceback_blame(traceback_text(judging->import.document), evidence->pack);
	/* The finding that it becomes if the pack loads on the simulated GPU. */
	if (cause && (need.kind <= CAUSE_REFUSAL || (need.kind == CAUSE_NEED && need.need == NEED_GPU)))
		json_set(judging->facts, "may_need_gpu",
		         finding_append(json_new_array(),
		                        (struct finding){"needs-gpu", SEVERITY_WARNING,
		                                         strf("the pack needs a GPU to load, so it is tested "
		                                              "on a simulated one; without, it raised %.*s",
		                                              (int)strcspn(cause, "\n"), cause),
		                                         place.file, .line = place.line}));
	if (cause && need.kind == CAUSE_NEED && !need.is_of_pack && need.need != NEED_MODEL) {
		json_set_string(judging->facts, "need",
		                strf("the pack needs %s to load: it raised %s%s", cause_describe_need(need),
		                     copy_bytes(cause, strcspn(cause, "\n")),
		                     place.file ? strf(", at %s:%ld", place.file, place.line) : ""));
		return;
	}
	if (!cause || !*cause)
		cause = logged_about_pack(evidence, "Cannot import", " module for custom nodes:");
	if (contains(cause, "lack of NODE_CLASS_MAPPINGS"))
		cause = "__init__.py defines neither NODE_CLASS_MAPPINGS nor comfy_entrypoint";
	support(judging,
	        finding_add(judging->findings, SEVERITY_ERROR, "import-failed", "IMPORT FAILED: %s",
	                    cause ? cause : "see the server's log"),
	        traceback_text(judging->import.document));
}

static const char *
judge_failed_boot(struct judging *judging)
{
	const struct registration *evidence = judging->evidence;
	const char *last_message = traceback_of_death(evidence->log), *during = "";
	bool pack_code_ran = evidence->may_break_boot;

	JOURNAL_EACH (fact, evidence->witness) {
		const char *pack = fact->pack;
		if (fact->kind != FACT_IMPORTING || same(pack, WITNESS_PACK) ||
		    same(pack, "websocket_image_save.py"))
			continue;
		pack_code_ran = true;
		if (!import_of(evidence, pack).ok && !judging->loaded.kind)
			during = strf(" while it imported %s", pack);
	}
	if (!pack_code_ran)
		return strf("ComfyUI %s before it came to the pack. Its log ends:\n%s", evidence->ending,
		            last_message);
	const char *traceback = traceback_text(judging->import.document);
	const char *stack = traceback_of_hang(evidence->stacks, evidence->pack);
	if (stack)
		last_message = stack;
	support(judging,
	        finding_add(judging->findings, SEVERITY_ERROR, "no-server",
	                    "the server never listened: it %s%s%s", evidence->ending, during,
	                    traceback ? strf(" (%s)", traceback_headline(judging->import.document)) : ""),
	        traceback ? traceback : last_message);
	check_prestartup(judging);
	return NULL;
}

static void
check_claim(struct judging *judging, const char *name)
{
	const struct registration *evidence = judging->evidence;
	const json *replaced = json_get(judging->loaded.replaced, evidence->pack);
	const json *explanation = json_get(evidence->explanations, name);

	if (json_has(replaced, name))
		finding_add(judging->findings, SEVERITY_ERROR, "name-taken",
		            "%s is lost: %s registers a node of the same name; rename one", name,
		            json_string_or(replaced, name, "another pack"));
	else if (explanation)
		support(
		    judging,
		    finding_add(judging->findings, SEVERITY_ERROR, "node-undescribable",
		                "%s is lost: reading its INPUT_TYPES and other attributes raised %s%s", name,
		                traceback_headline(explanation),
		                evidence->object_info ? "" : ", which breaks /object_info for every node"),
		    traceback_text(explanation));
	else if (json_has(evidence->object_info, name))
		list_add(&judging->nodes, name);
	else if (evidence->object_info && judging->import.ok)
		finding_add(judging->findings, SEVERITY_ERROR, "node-missing",
		            "%s is declared, but /object_info does not list it", name);
}

static void
check_names(struct judging *judging)
{
	struct list claims = registration_claims(judging->evidence);
	struct list core = json_strings(judging->import.core_names);
	struct list hidden = json_strings(judging->import.hidden);
	struct list injected = json_strings(judging->import.injected);

	LIST_EACH (name, claims)
		check_claim(judging, name);
	LIST_EACH (name, core)
		finding_add(judging->findings, SEVERITY_ERROR, "name-taken",
		            "%s is lost: the name belongs to a core node; rename yours", name);
	if (hidden.count)
		finding_add(
		    judging->findings, SEVERITY_ERROR, "entrypoint-hidden",
		    "%s lost: the empty NODE_CLASS_MAPPINGS makes ComfyUI ignore comfy_entrypoint; remove it",
		    strf("%s %s", list_join(&hidden, ", "), hidden.count == 1 ? "is" : "are"));
	LIST_EACH (name, injected)
		finding_add(
		    judging->findings, SEVERITY_WARNING, "node-injected",
		    "%s is written straight into ComfyUI's own mapping, so users see it as a core node",
		    name);
}

static void
check_neighbours(struct judging *judging)
{
	const char *pack = judging->evidence->pack;

	JSON_EACH_KEY (loser, names, judging->loaded.replaced)
		JSON_EACH_KEY (name, winner, names)
			if (same(json_as_string(winner), pack) && !same(loser, pack))
				finding_add(judging->findings, SEVERITY_WARNING, "name-shared",
				            "%s is also a node of %s; which one users get depends on their "
				            "file system",
				            name, loser);
	JOURNAL_EACH (fact, judging->evidence->witness)
		if (fact->kind == FACT_IMPORTED && !fact->ok && fact->document != judging->import.document)
			finding_add(judging->findings, SEVERITY_WARNING, "dependency-failed",
			            "%s did not import: %s", text_or(fact->pack, "another pack"),
			            traceback_headline(fact->document));
}

static void
check_patches(struct judging *judging)
{
	JOURNAL_EACH (fact, judging->evidence->witness) {
		if (fact->kind != FACT_PATCHED || !same(fact->pack, judging->evidence->pack))
			continue;
		bool early = same(fact->during, "prestartup");
		json *finding = finding_add(
		    judging->findings, SEVERITY_WARNING, "core-patched",
		    "%s replaces ComfyUI's %s, for every workflow and every other pack",
		    early ? "the prestartup script" : "importing the pack", text_or(fact->target, "code"));
		finding_locate(finding, fact->file, fact->line);
	}
}

static void
check_presence(struct judging *judging)
{
	const struct registration *evidence = judging->evidence;

	if (findings_sum_up(judging->findings) || json_has(judging->facts, "need"))
		return;
	if (!evidence->object_info) {
		support(judging,
		        finding_add(judging->findings, SEVERITY_ERROR, "no-object-info",
		                    "the server cannot list its nodes: /object_info gave %s",
		                    evidence->refusal),
		        traceback_of_death(evidence->log));
		return;
	}
	if (!judging->nodes.count && evidence->has_scripts)
		finding_add(judging->findings, SEVERITY_WARNING, "scripts-only",
		            "the pack has scripts, and no nodes");
	else if (!judging->nodes.count)
		finding_add(judging->findings, SEVERITY_ERROR, "no-nodes",
		            "%s registered no nodes and serves no scripts; %s", evidence->pack,
		            evidence->witness.lines ? "an except around its imports may hide the cause"
		                                    : "is it installed on that server, under that name?");
	struct list expected = json_strings(evidence->expected_nodes);
	LIST_EACH (name, expected)
		if (!list_has(&judging->nodes, name))
			finding_add(judging->findings, SEVERITY_ERROR, "expected-node",
			            "%s is in expected_nodes, but the pack does not register it", name);
}

static void
state_facts(struct judging *judging)
{
	json *outputs = json_set(judging->facts, "output_classes", json_new_array());
	json *unchecked = json_set(judging->facts, "unchecked", json_new_array());
	struct list unfit = json_strings(judging->loaded.unfit);

	list_sort(&judging->nodes);
	json_set(judging->facts, "nodes", json_new_strings(&judging->nodes));
	JSON_EACH_KEY (name, node, judging->evidence->object_info)
		if (json_flag(node, "output_node"))
			json_add_string(outputs, name);
	json *replaced = json_set(judging->facts, "replaced_types", json_new_array());
	JSON_EACH_KEY (type, successors, judging->evidence->replacements)
		json_add_string(replaced, type);
	json_set(judging->facts, "script_folders", json_new_strings(&judging->evidence->script_folders));
	json_set(judging->facts, "modules", json_share(judging->import.modules));
	json_set_flag(judging->facts, "witness", judging->loaded.kind != FACT_NONE);
	json_set_flag(judging->facts, "sees_calls",
	              judging->loaded.kind && !hooks_miss_blocks(judging->loaded.unfit));
	if (!judging->loaded.kind && !judging->evidence->ending)
		json_add_string(unchecked, "nodes that were declared but lost, patches to ComfyUI and "
		                           "packages installed late, which only the witness can see");
	struct fact unseen = journal_first(judging->evidence->witness, FACT_PATCHES_UNSEEN);
	if (unseen.kind)
		json_add_string(unchecked, strf("patches to ComfyUI: looking for them raised %s",
		                                traceback_headline(unseen.document)));
	LIST_EACH (hook, unfit)
		json_add_string(unchecked, hook_describe_loss(hook));
}

const char *
judge_registration(const struct registration *evidence, json *findings, json *facts)
{
	struct judging judging = {
	    .evidence = evidence,
	    .findings = findings,
	    .facts = facts,
	    .import = import_of(evidence, evidence->pack),
	    .loaded = journal_first(evidence->witness, FACT_LOADED),
	};
	const char *our_failure = NULL;

	json_set(facts, "traceback", NULL);
	if (evidence->ending) {
		our_failure = judge_failed_boot(&judging);
	} else {
		check_import(&judging);
		check_prestartup(&judging);
		check_names(&judging);
		check_presence(&judging);
		check_neighbours(&judging);
	}
	check_patches(&judging);
	judge_late_installs(evidence->witness, findings);
	state_facts(&judging);
	FINDING_EACH (finding, findings)
		if (finding.severity == SEVERITY_ERROR && disk_error_is_genuine(finding.message))
			our_failure = strf("the disk is full: %s", finding.message);
	return our_failure;
}
