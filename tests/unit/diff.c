/* What ct-diff calls a breaking change. */
#include "base/text.h"
#include "diff/interface.h"
#include "literals.h"
#include "tap.h"

#define A "'a':['INT',{'min':0,'max':9}]"
#define B "'b':['FLOAT']"
#define MATCHING(types) "'m':['COMFY_MATCHTYPE_V3',{'template':{'allowed_types':'" types "'}}]"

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
    {REQUIRED("'c':['STRING']," B), REQUIRED("'c':['STRING',{'control_after_generate':true}]," B), "",
     "a control that the editor does not draw"},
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
    {OUTPUTS("'IMAGE','IMAGE'", "'IMAGE','IMAGE'"), OUTPUTS("'IMAGE','IMAGE'", "'IMAGE','alpha'"),
     "output-renamed", "one of two like outputs named"},
    {OUTPUTS("'IMAGE','IMAGE'", "'IMAGE','IMAGE'"), OUTPUTS("'IMAGE'", "'IMAGE'"), "!output-removed",
     "one of two like outputs removed"},
    {OPTIONAL("", B), OPTIONAL("", "'c':['COLOR']," B), "!widgets-shifted input-added", "a colour inserted"},
    {OPTIONAL("", B), OPTIONAL("", "'c':['FLOAT,INT',{'widgetType':'FLOAT'}]," B),
     "!widgets-shifted input-added", "a widget for a union inserted"},
    {OPTIONAL("", B), OPTIONAL("", "'c':['IMAGECOMPARE'],'i':['INT',{'defaultInput':true}]," B),
     "input-added input-added", "inputs that save no value inserted"},
    {REQUIRED(A), REQUIRED("'a':['INT,FLOAT',{'widgetType':'INT','min':0,'max':5}]"),
     "type-widened !range-narrowed", "a wider type with a narrower range"},
    {REQUIRED("'c':[['torch.float32','torch.float16']]"), REQUIRED("'c':[['torch.float32']]"),
     "!choice-removed", "a dotted choice removed"},
    {REQUIRED("'c':[['a.odd'],{'image_upload':true}]"), REQUIRED("'c':[[],{'image_upload':true}]"), "",
     "an upload absent on this machine"},
    {REQUIRED("'c':[['x','y']]"), REQUIRED("'c':['STRING']"), "type-widened", "choices made free text"},
    {REQUIRED("'c':[[1,9]]"), REQUIRED("'c':['INT',{'max':9}]"), "type-widened", "choices made a range"},
    {REQUIRED("'c':[[1,9]]"), REQUIRED("'c':['INT',{'max':8}]"), "!type-changed", "that leaves one out"},
    {REQUIRED("'c':[['x']]"), REQUIRED("'c':['STRING',{'forceInput':true}]"), "!type-changed",
     "choices made a socket"},
    {REQUIRED("'c':[['x']]"), REQUIRED("'c':[['x'],{'multi_select':{}}]"), "!type-changed",
     "one choice made several"},
    {REQUIRED(DYNAMIC("'required':{" A "}")), REQUIRED(DYNAMIC("'required':{'a':['INT',{'min':0,'max':5}]}")),
     "!range-narrowed", "a range narrowed in a dynamic combo"},
    {REQUIRED(DYNAMIC("")), REQUIRED(DYNAMIC("'optional':{" A "}")), "input-added",
     "a widget appended to a last dynamic combo"},
    {REQUIRED(DYNAMIC("") "," B), REQUIRED(DYNAMIC("'optional':{" A "}") "," B),
     "!widgets-shifted input-added", "and to one that a widget follows"},
    {REQUIRED("'d':[['x']]"), REQUIRED(DYNAMIC("")), "", "choices made dynamic"},
    {REQUIRED(TWO_OF("IMAGE")), REQUIRED(TWO_OF("MASK")), "!type-changed", "a row's type changed"},
    {REQUIRED(TWO_OF("MASK")), REQUIRED(ROW("MASK", "'prefix':'q','min':1,'max':2")),
     "!input-removed !input-required input-added", "a row's prefix changed"},
    {REQUIRED(TWO_OF("MASK")), REQUIRED(ROW("MASK", "'names':['p0','p1','z'],'min':0")), "input-added",
     "a row lengthened"},
    {REQUIRED(TWO_OF("MASK")), REQUIRED(ROW("MASK", "'prefix':'p','min':2,'max':2")), "!input-required",
     "more of a row required"},
    {REQUIRED(""), REQUIRED(ROW("MASK", "'prefix':'p','min':0,'max':2")), "input-added",
     "a row added that may stay empty"},
    {REQUIRED(MATCHING("IMAGE,MASK")), REQUIRED(MATCHING("IMAGE")), "!type-changed",
     "a matching type narrowed"},
    {REQUIRED("'m':['MASK']"), REQUIRED(MATCHING("IMAGE,MASK")), "type-widened",
     "a type made a matching one"},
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

int
main(void)
{
	test_changes();
	return tap_done();
}
