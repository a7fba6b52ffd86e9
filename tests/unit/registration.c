/* Each rule of registration. */
#include "judge/registration.h"
#include "base/text.h"
#include "literals.h"
#include "tap.h"

#define IMPORTED(details) "[{'fact':'imported','pack':'p','ok':true," details "},{'fact':'loaded'}]"
#define LISTED "{'A':{'python_module':'custom_nodes.p'},'B':{'python_module':'custom_nodes.p2'}}"

static struct registration
healthy(const char *witness)
{
	return (struct registration){.pack = "p",
	                             .log = "",
	                             .witness = journal_load(witness ? parse(witness) : NULL),
	                             .object_info = parse(LISTED)};
}

/* "NODES | severity:rule ...", or "ours". */
static void
expect(struct registration evidence, const char *expected, const char *claim)
{
	json *findings = json_new_array(), *facts = json_new_object();
	const char *ours = judge_registration(&evidence, findings, facts);
	struct list words = json_strings(json_get(facts, "nodes"));

	list_add(&words, "|");
	list_extend(&words, finding_labels(findings).items);
	is(ours ? "ours" : list_join(&words, " "), expected, claim);
}

static void
test_names(void)
{
	struct registration evidence = healthy(IMPORTED("'declared':['A','C']"));

	expect(healthy(IMPORTED("'declared':['A']")), "A |", "a declared and listed node passes");
	expect(healthy(NULL), "A |", "without the witness, the module is compared whole");
	expect(evidence, "A | error:node-missing", "a declared node that is not listed fails");
	evidence.explanations = parse("{'C':{'exception_type':'RuntimeError'}}");
	expect(evidence, "A | error:node-undescribable", "with its cause, where that is known");
	expect(healthy(IMPORTED("'core_names':['SaveImage']")), "| error:name-taken", "core keeps its names");
	expect(healthy(IMPORTED("'hidden':['V3']")), "| error:entrypoint-hidden",
	       "a hidden entrypoint fails");
	expect(healthy(IMPORTED("'injected':['B']")), "B | warning:node-injected",
	       "an injected node is the pack's");
	expect(healthy("[{'fact':'imported','pack':'p','ok':true,'declared':['B']},"
	               "{'fact':'loaded','replaced':{'p':{'B':'p2'}}}]"),
	       "| error:name-taken", "a name lost to another pack fails");
	evidence = healthy(NULL);
	evidence.expected_nodes = parse("['A','B']");
	expect(evidence, "A | error:expected-node", "another pack's node does not satisfy expected_nodes");
}

static void
test_emptiness(void)
{
	struct registration evidence = healthy(IMPORTED("'declared':[]"));

	expect(evidence, "| error:no-nodes", "no nodes fails");
	evidence.has_scripts = true;
	expect(evidence, "| warning:scripts-only", "scripts alone pass with a warning");
	evidence.object_info = NULL;
	evidence.refusal = "HTTP 500";
	expect(evidence, "| error:no-object-info", "a broken /object_info fails");
}

static void
test_log(void)
{
	struct registration evidence = healthy(NULL);

	evidence.log = "IMPORT FAILED: nodes_x.py\n 0.0 seconds (IMPORT FAILED): /c/custom_nodes/p2\n";
	expect(evidence, "A |", "the failures of core and of other packs are not the pack's");
	evidence.log = " 0.0 seconds (IMPORT FAILED): /c/custom_nodes/p\n";
	expect(evidence, "A | error:import-failed", "its own fails it, although a node is listed");
	evidence.log = " 0.0 seconds (PRESTARTUP FAILED): /c/custom_nodes/p\n";
	expect(evidence, "A | error:prestartup-failed", "so does its prestartup script");
	expect(
	    healthy(
	        "[{'fact':'imported','pack':'p','exception_message':'[Errno 28] No space left on device'}]"),
	    "ours", "an import that meets a full disk is not the pack's failure");
	expect(healthy("[{'fact':'imported','pack':'p','exception_message':'No space left on device 0'}]"),
	       "| error:import-failed", "one that only says so is");
}

static void
test_failed_boot(void)
{
	struct registration evidence = {.pack = "p", .log = "", .ending = "exited with status 0"};

	expect(evidence, "ours", "a server that dies before any pack code is our failure");
	evidence.may_break_boot = true;
	expect(evidence, "| error:no-server", "unless the pack changed the environment");
	evidence.may_break_boot = false;
	evidence.witness = journal_load(parse("[{'fact':'importing','pack':'p'}]"));
	expect(evidence, "| error:no-server", "or was being imported");
}

static void
test_side_effects(void)
{
	expect(healthy("[{'fact':'patched','pack':'p','target':'nodes.f'}]"), "A | warning:core-patched",
	       "a patch to ComfyUI is a warning");
	expect(healthy("[{'fact':'patched','pack':'p2','target':'nodes.f'}]"), "A |",
	       "but not another pack's");
	expect(healthy("[{'fact':'packages','during':'import','pack':'p','installed':['x 1']}]"),
	       "A | warning:late-install", "so is installing a package on import");
}

int
main(void)
{
	test_names();
	test_emptiness();
	test_log();
	test_side_effects();
	test_failed_boot();
	return tap_done();
}
