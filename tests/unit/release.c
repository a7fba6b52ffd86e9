/* What ct-diff calls a breaking change, and what ct-smoke writes. */
#include "inspect/smoke.h"
#include "literals.h"
#include "release/interface.h"
#include "tap.h"

#define A "'a':['INT',{'min':0,'max':9}]"
#define B "'b':['FLOAT']"
#define REQUIRED(inputs) "'input':{'required':{" inputs "}}"
#define OPTIONAL(required, optional) "'input':{'required':{" required "},'optional':{" optional "}}"
#define OUTPUTS(types, names) "'output':[" types "],'output_name':[" names "]"

/* The kinds of the changes, with a '!' before each breaking one. */
static const char *
kinds(const struct interface *old, const struct interface *new)
{
	json *changes = json_new_array();
	struct list found = {0};

	interface_compare(old, new, changes);
	JSON_EACH (change, changes)
		list_add(&found,
		         strf("%s%s", json_flag(change, "breaking") ? "!" : "", json_string(change, "kind")));
	return list_join(&found, " ");
}

static struct interface
pack(const char *name, const char *schema)
{
	return (struct interface){parse(strf("['%s']", name)), parse(strf("{'%s':{%s}}", name, schema)),
	                          NULL};
}

static const char *const node_changes[][4] = {
    {REQUIRED(A "," B), REQUIRED(A "," B), "", "nothing"},
    {REQUIRED(A "," B), REQUIRED(B "," A), "!widgets-shifted", "widgets reordered"},
    {REQUIRED(A "," B), REQUIRED(B), "!widgets-shifted input-removed", "a first widget removed"},
    {REQUIRED(A "," B), REQUIRED(A), "input-removed", "a last widget removed"},
    {OPTIONAL("", B), OPTIONAL("", A "," B), "!widgets-shifted input-added", "an optional widget inserted"},
    {REQUIRED(A), OPTIONAL(A, B), "input-added", "an optional widget appended"},
    {REQUIRED(A), OPTIONAL(A, "'m':['MASK']"), "input-added", "an optional socket added"},
    {REQUIRED(A), REQUIRED("'m':['MASK']," A), "!input-required", "a required socket added"},
    {OPTIONAL(A, B), REQUIRED(A "," B), "!input-required", "an optional input made required"},
    {REQUIRED(A "," B), OPTIONAL(A, B), "", "a required input made optional"},
    {REQUIRED("'m':['MASK']"), REQUIRED(""), "!input-removed", "a socket removed"},
    {OPTIONAL("", B), OPTIONAL("", "'c':['FLOAT']"), "!widget-replaced input-removed input-added",
     "a widget renamed"},
    {REQUIRED("'s':['INT']," B), REQUIRED("'s':['INT',{'control_after_generate':true}]," B),
     "!widgets-shifted", "a seed's control added"},
    {REQUIRED(B), REQUIRED("'b':['FLOAT',{'forceInput':true}]"), "!type-changed", "a widget made a socket"},
    {REQUIRED("'m':['MASK']"), REQUIRED("'m':['IMAGE']"), "!type-changed", "a type changed"},
    {REQUIRED("'m':['MASK']"), REQUIRED("'m':['IMAGE,MASK']"), "type-widened", "a type widened"},
    {REQUIRED("'c':[['x','y']]"), REQUIRED("'c':[['x','z']]"), "!choice-removed choice-added",
     "a choice replaced"},
    {REQUIRED("'c':[['x','y']]"), REQUIRED("'c':['COMBO',{'options':['y','x']}]"), "",
     "choices moved to V3's form"},
    {REQUIRED("'c':[['sd.ckpt']]"), REQUIRED("'c':[[]]"), "", "a model absent on this machine"},
    {REQUIRED(A), REQUIRED("'a':['INT',{'min':1,'max':10}]"), "!range-narrowed range-widened",
     "a range moved"},
    {REQUIRED(B), REQUIRED("'b':['FLOAT',{'max':0,'default':0}]"), "!range-narrowed default-changed",
     "a range added"},
    {OUTPUTS("'INT','INT'", "'w','h'"), OUTPUTS("'INT','INT'", "'h','w'"),
     "!outputs-reordered !outputs-reordered", "outputs of one type swapped"},
    {OUTPUTS("'INT'", "'w'"), OUTPUTS("'INT','INT'", "'width','h'"), "output-renamed output-added",
     "an output appended"},
    {OUTPUTS("'INT','INT'", "'w','h'"), OUTPUTS("'FLOAT'", "'w'"), "!type-changed !output-removed",
     "outputs changed"},
};

static void
test_changes(void)
{
	struct interface old = pack("Blur", REQUIRED(A)), renamed = pack("Soften", REQUIRED(A)),
	                 other = pack("Crop", REQUIRED(B));

	for (size_t i = 0; i < COUNT(node_changes); i++) {
		struct interface before = pack("N", node_changes[i][0]),
		                 after = pack("N", node_changes[i][1]);
		is(kinds(&before, &after), node_changes[i][2], node_changes[i][3]);
	}
	is(kinds(&old, &other), "!node-removed node-added", "a node removed");
	is(kinds(&old, &renamed), "!node-renamed", "a node renamed");
	renamed.replaced = parse("['Blur']");
	is(kinds(&old, &renamed), "node-replaced", "a node renamed, with a replacement registered");
}

static void
smoked(const char *schemas, const char *expected, const char *claim)
{
	json *object_info = parse(strf("{'EmptyImage':{'output':['IMAGE']},%s}", schemas));
	struct workshop workshop = workshop_open(object_info, parse("['N','Maker','Loop']"));
	const char *lack;
	json *graph = workshop_build(&workshop, "N", &lack);

	is(graph ? json_text(graph) : lack, *expected == '{' ? json_text(parse(expected)) : expected, claim);
}

static void
test_smoke(void)
{
	smoked("'N':{'output_node':true," OPTIONAL(
	           "'i':['INT',{'min':3}],'c':[['x','y'],{'default':'y'}],'v':['VEC',{'default':[1,2]}]",
	           "'on':['BOOLEAN'],'m':['MODEL']") "}",
	       "{'1':{'class_type':'N','inputs':{'i':3,'c':'y','v':{'__value__':[1,2]},'on':false}}}",
	       "widgets get their defaults, and optional sockets nothing");
	smoked("'N':{'output':['INT']," REQUIRED("'p':['PIPE']") "},'Loop':{'output':['PIPE']," REQUIRED(
	           "'p':['PIPE']") "},"
	                           "'Maker':{'output':['INT','PIPE']," REQUIRED("'image':['IMAGE']") "}",
	       "{'1':{'class_type':'EmptyImage','inputs':{'width':64,'height':64,'color':3368601}},"
	       "'2':{'class_type':'Maker','inputs':{'image':['1',0]}},'3':{'class_type':'N','inputs':{'p':['"
	       "2',1]}},"
	       "'4':{'class_type':'PreviewAny','inputs':{'source':['3',0]}}}",
	       "a type of the pack's own comes from its node that can be fed");
	smoked("'N':{'output':['INT']," REQUIRED("'p':['PIPE']") "},'Loop':{'output':['PIPE']," REQUIRED(
	           "'p':['PIPE']") "}",
	       "nothing here makes the PIPE that p needs", "a type that needs itself cannot be made");
	smoked("'N':{'output':['INT']," REQUIRED("'ckpt':[[]]") "}",
	       "ckpt has nothing to choose from; it may need a model or an input file", "nor can a model");
}

int
main(void)
{
	test_changes();
	test_smoke();
	return tap_done();
}
