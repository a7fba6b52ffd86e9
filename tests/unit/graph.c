/* Workflows in the editor's format: their nodes, and whose each widget value is. */
#include "base/text.h"
#include "graph/editor_file.h"
#include "graph/widgets.h"
#include "literals.h"
#include "tap.h"

#define WORKFLOW                                                                                             \
	"{'nodes':[{'id':1,'type':'Top'},{'id':17,'type':'outer'},{'id':18,'type':'outer'},"                 \
	"{'id':'x','type':'Muted','mode':2},{'id':4,'type':'off','mode':4},{'id':5,'type':'workflow>group'}" \
	"],"                                                                                                 \
	"'definitions':{'subgraphs':[{'id':'outer','nodes':[{'id':1,'type':'Inside'},{'id':6,'type':'inner'" \
	"}]},"                                                                                               \
	"{'id':'inner','nodes':[{'id':2,'type':'Deep'},{'id':3,'type':'outer'}]},"                           \
	"{'id':'off','nodes':[{'id':1,'type':'Off'}]},{'id':'idle','nodes':[{'id':1,'type':'Idle'}]}]},"     \
	"'extra':{'groupNodes':{'group':{'nodes':[{'id':-1,'index':0,'type':'Grouped'}]}}}}"

#define LAST "'z':['INT']"
#define FORCED "'t':['STRING',{'forceInput':true}],"

static const struct {
	const char *inputs, *node, *expected, *claim;
} readings[] = {
    {"'seed':['INT']," LAST, "'widgets_values':[1,'fixed',2]", "seed=1 z=2", "a seed has a control"},
    {"'seed':['INT',{'control_after_generate':false}]," LAST, "'widgets_values':[1,2]", "seed=1 z=2",
     "unless it declines"},
    {"'f':['FLOAT',{'control_after_generate':'fixed'}]," LAST, "'widgets_values':[1,null,2]", "f=1 z=2",
     "a float may ask for one"},
    {"'c':[[1],{'control_after_generate':true}]," LAST, "'widgets_values':[1,'fixed','',2]", "c=1 z=2",
     "a list gets a filter with it"},
    {"'c':['COMBO',{'remote':{'refresh_button':true}}]," LAST, "'widgets_values':[1,false,'refresh',2]",
     "c=1 z=2", "a remote list has a switch and a button"},
    {"'b':['BOUNDING_BOX']," LAST, "'widgets_values':[{},0,0,9,9,2]", "b={} z=2", "a box has four numbers"},
    {"'b':['BOUNDING_BOX']," LAST, "'widgets_values':[{},2]", "b={} z=2", "or none"},
    {"'n':['INT']," LAST, "'widgets_values':[1,'randomize',2]", "n=1 z=2", "a script's control"},
    {"'n':['INT'],'s':['STRING']", "'widgets_values':[1,'fixed']", "n=1 s=\"fixed\"",
     "a value that only resembles one"},
    {FORCED LAST, "'widgets_values':[2]", "z=2", "a forced socket has no value"},
    {FORCED LAST, "'widgets_values':['',2]", "z=2", "an older frontend's is dropped"},
    {FORCED LAST, "'widgets_values':[1,2,3]", "z=1 ?", "only when the count is right"},
    {"'p':['PATH']," LAST, "'inputs':[{'name':'p','widget':{}}],'widgets_values':[1,2]", "p=1 z=2",
     "a type that a script draws"},
    {"'p':['PATH']," LAST, "'widgets_values':[2]", "z=2", "and one that nothing draws"},
    {"'n':['INT']," LAST, "'widgets_values':[1]", "n=1 ?", "too few values"},
    {"'n':['INT']," LAST, "'widgets_values':[2,1],'widgets_values_named':{'z':2,'n':1}", "n=1 z=2",
     "names win"},
    {"'n':['INT']," LAST, "'widgets_values':{'z':2,'preview':{}}", "z=2", "an object for a list"},
};

/* With "?" when the positions are in doubt. */
static const char *
read_back(const char *declared, const char *node)
{
	struct inputs inputs = schema_inputs(parse(strf("{'input':{'required':{%s}}}", declared)));
	struct widgets widgets = widgets_read(parse(strf("{%s}", node)), &inputs);
	struct list words = {0};

	for (size_t i = 0; i < widgets.count; i++)
		if (widgets.items[i].saved)
			list_add(&words, strf("%s=%s", widgets.items[i].input.name,
			                      json_text(widgets.items[i].value)));
	if (!widgets.certain)
		list_add(&words, "?");
	return list_join(&words, " ");
}

static const char *
type_at(const char *id)
{
	return json_string(editor_node_at(parse(WORKFLOW), id), "type");
}

static void
test_nodes(void)
{
	struct list types = {0};

	JSON_EACH (node, editor_active_nodes(parse(WORKFLOW)))
		list_add(&types, json_string(node, "type"));
	is(list_join(&types, " "), "Top Inside Deep Grouped", "the active nodes, each once");
	is(type_at("1"), "Top", "a node by its id");
	is(type_at("x"), "Muted", "which may be text");
	is(type_at("17:1"), "Inside", "in a subgraph");
	is(type_at("18:6:2"), "Deep", "in a nested one");
	is(type_at("5:0"), "Grouped", "in a group");
	is(type_at("17:2"), NULL, "not in another subgraph");
	is(type_at("1:1"), NULL, "nor in a plain node");
}

int
main(void)
{
	test_nodes();
	for (size_t i = 0; i < COUNT(readings); i++)
		is(read_back(readings[i].inputs, readings[i].node), readings[i].expected, readings[i].claim);
	return tap_done();
}
