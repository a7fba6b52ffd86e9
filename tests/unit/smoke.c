/* The workflows that ct-smoke writes, and the ways in which it varies them. */
#include <stdlib.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "literals.h"
#include "run/rundir.h"
#include "smoke/exploration.h"
#include "smoke/producers.h"
#include "tap.h"

static void
smoked(const char *schemas, const char *expected, const char *claim)
{
	json *object_info = parse(strf("{'EmptyImage':{'output':['IMAGE']},%s}", schemas));
	struct generator generator = generator_open(object_info, parse("['N','Maker','Loop']"), NULL);
	struct case_graph graph = generator_build(&generator, "N", plain_settings);

	is(graph.lack ? graph.lack : json_text(graph.prompt),
	   *expected == '{' ? json_text(parse(expected)) : expected, claim);
}

static void
test_graphs(void)
{
	smoked("'N':{'output_node':true," OPTIONAL(
	           "'i':['INT',{'min':3}],'c':[['x','y'],{'default':'y'}],'v':['VEC',{'default':[1,2]}]",
	           "'on':['BOOLEAN'],'m':['MODEL']") "}",
	       "{'1':{'class_type':'N','inputs':{'i':3,'c':'y','v':{'__value__':[1,2]},'on':false}}}",
	       "widgets get their defaults, and optional sockets nothing");
	smoked("'N':{'output':['INT']," REQUIRED("'p':['PIPE']") "},'Loop':{'output':['PIPE']," REQUIRED(
	           "'p':['PIPE']") "},"
	                           "'Maker':{'output':['INT','PIPE']," REQUIRED("'image':['IMAGE']") "}",
	       "{'1':{'class_type':'EmptyImage','inputs':{'width':128,'height':64,'color':3368601}},"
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

/* The nodes of N's workflow, each with its inputs. N and Maker make VEC, and Loop makes PIPE. */
static void
fed(const char *n, const char *producer, const char *loop, const char *expected, const char *claim)
{
	json *object_info = parse(strf("{'EmptyImage':{},'PrimitiveFloat':{},"
	                               "'CreateVideo':{'input':{'required':{'images':['IMAGE']}}},"
	                               "'N':{'output':['VEC'],'input':{'required':{%s}}},"
	                               "'Maker':{'output':['VEC'],'input':{'required':{%s}}},"
	                               "'Loop':{'output':['PIPE'],'input':{'required':{%s}}}}",
	                               n, producer, loop));
	struct generator generator = generator_open(object_info, parse("['N','Maker','Loop']"), NULL);
	struct list nodes = {0};
	struct case_graph graph = generator_build(&generator, "N", plain_settings);

	JSON_EACH_KEY (id, node, graph.prompt) {
		const char *type = json_string(node, "class_type");
		if (!same(type, "PreviewAny"))
			list_add(&nodes, same(type, "EmptyImage")
			                     ? type
			                     : strf("%s%s", type, json_text(json_get(node, "inputs"))));
	}
	char *text = list_join(&nodes, " ");
	for (char *at; (at = strchr(text, '"'));)
		*at = '\'';
	is(graph.lack ? graph.lack : text, expected, claim);
}

static void
test_feeding(void)
{
	const char *unfed = "'m':['MODEL']", *vec = "'v':['VEC',{'default':0}]",
	           *pipe = "'p':['PIPE',{'default':0}]";

	fed(vec, unfed, unfed, "N{'v':0}", "a node does not feed itself");
	fed("'v':['VEC,FLOAT']", unfed, unfed, "PrimitiveFloat{'value':1.0} N{'v':['1',0]}",
	    "nor through a union");
	fed(pipe, unfed, vec, "N{'p':0}", "nor through another node");
	fed("'p':['PIPE']", pipe, "'v':['VEC']", "Maker{'p':0} Loop{'v':['1',0]} N{'p':['2',0]}",
	    "a cycle further up is cut where there is a default");
	fed("'c':['COMBO',{'options':['a','b'],'multiselect':true,'multi_select':{}}]", unfed, unfed,
	    "N{'c':{'__value__':['a']}}", "a multiple choice gets a list");
	fed("'f':['FLOAT,INT',{'widgetType':'FLOAT','default':0.5,'max':0.9}]", unfed, unfed, "N{'f':0.5}",
	    "a widget for a union gets its default");
	fed("'f':['FLOAT',{'forceInput':true,'default':0.5}],'g':['FLOAT',{'forceInput':true,'min':8}]",
	    unfed, unfed, "PrimitiveFloat{'value':0.5} PrimitiveFloat{'value':8} N{'f':['1',0],'g':['2',0]}",
	    "a socket gets a number that it allows");
	fed("'c':['COLOR']", unfed, unfed, "N{'c':'#000000'}", "a colour is black, as in the editor");
	fed("'v':['VIDEO']", unfed, unfed, "EmptyImage CreateVideo{'images':['1',0]} N{'v':['2',0]}",
	    "a video is made of an image");
	fed(DYNAMIC("'required':{" TWO_OF("IMAGE") "}"), unfed, unfed,
	    "EmptyImage N{'d':'x','d.r.p0':['1',0]}", "dynamic inputs nest");
}

static const char *
producer_of_pipes(struct generator generator)
{
	return json_string_or(json_get(generator.producers, "PIPE"), "node", "none");
}

static void
test_producers(void)
{
	struct producers *producers = producers_open(
	    parse("{'A':{'output':['PIPE']},'B':{'output':['PIPE']}}"), parse("['A','B']"), NULL);
	struct generator before = producers_generator(producers, "wan2");

	ok(!producers_drop(producers, "wan2", "LoadImage", "raised"),
	   "a node of ComfyUI's is no producer to drop");
	ok(producers_drop(producers, "wan2", "A", "A raised"), "a producer that fails is dropped");
	is(producer_of_pipes(producers_generator(producers, "wan2")), "B", "the next one takes its place");
	is(producer_of_pipes(producers_generator(producers, "sd15")), "A",
	   "it still serves the other families");
	is(producer_of_pipes(before), "A", "and the nodes that have run with it");
	producers_drop(producers, "wan2", "B", "B raised");
	is(producer_of_pipes(producers_generator(producers, "wan2")), "none",
	   "a type can lose all its producers");
	is(producers_why_lost(producers, "wan2", "PIPE"), "A raised", "the first one says why");
}

static struct settings_list
variations_of(const struct generator *generator, json *uses)
{
	struct case_record first = {"first", "N", "1", .uses = uses};
	struct exploration *exploration = exploration_open(generator, plain_settings, &first, false);
	struct settings_list list = {0};

	while (exploration_peek(exploration))
		settings_add(&list, exploration_next(exploration), NULL);
	return list;
}

static json *uses;

static void
varied(const char *inputs, const char *expected, const char *claim)
{
	json *object_info =
	    parse(strf("{'EmptyImage':{},'ImageBatch':{},'N':{'output_node':true,%s}}", inputs));
	struct generator generator = generator_open(object_info, NULL, parse("{'N.fixed':3}"));
	struct settings_list list = variations_of(&generator, uses);
	struct list words = {0};

	for (size_t i = 0; i < list.count; i++)
		list_add(&words, list.items[i].words);
	is(list_join(&words, "; "), expected, claim);
}

static void
test_variations(void)
{
	varied(REQUIRED("'i':['IMAGE']"),
	       "with a batch of two; at 75 x 107 pixels; in half precision, as under --fp16-intermediates",
	       "a picture varies in what ComfyUI can make");
	varied(REQUIRED("'n':['INT',{'default':4,'min':1,'max':4096}],'f':['FLOAT',{'min':0,'max':50}]"),
	       "with n = 1; with f = 50; with f = 0.08",
	       "the ends of a range are tried where they are new and affordable");
	varied(REQUIRED("'seed':['INT',{'max':18446744073709551615}]"),
	       "with seed = 4321; with seed = 18446744073709551615",
	       "a seed's always are, to the last digit");
	varied(REQUIRED("'c':[['a','b','x.png','y.ckpt']],'on':['BOOLEAN']"),
	       "with on = true; with c = \"b\"; with c = \"y.ckpt\"",
	       "so are switches, and then choices that are no media");
	varied(REQUIRED("'fixed':['INT',{'min':1,'max':9}]"), "", "an input that the config fixes stays");
	varied(OPTIONAL("", "'i':['IMAGE'],'p':['PIPE']"), "with its optional input i connected",
	       "an optional socket is connected if it can be");
	uses = parse("{'on':{'places':[]},'n':{'places':['a.py:1'],'values':[3,3,-1,5000,'x']},'t':{'places':"
	             "['a.py:2'],'values':['auto',1]}}");
	varied(REQUIRED("'on':['BOOLEAN']"), "", "an input that no line reads is not varied");
	varied(REQUIRED("'n':['INT',{'default':8,'min':0,'max':8192,'step':4}]"), "with n = 0; with n = 4",
	       "a number that the source compares it with is tried, where the widget can have it");
	varied(REQUIRED("'t':['STRING',{'default':'a'}]"), "with t = \"auto\"", "and so is a text");
}

static const char *
chosen(const char *choices, const char *family, size_t rank)
{
	struct input input = {"name", "COMBO", "COMBO", parse(choices), .required = true};

	return text_or(json_as_string(model_choice(&input, "LoadVae", family, rank)), "none");
}

static void
test_models(void)
{
	const char *shared =
	    "['ct-smoke-blank.safetensors','ct-smoke-sd15.safetensors','ct-smoke-wan2.safetensors',"
	    "'sdxl_vae.safetensors','wan_2.1_vae.safetensors']";
	json *object_info = parse("{'Load':{'output':['NET'],'input':{'required':{'file':[['a.pth','b.pth']],"
	                          "'precision':[['fp16','fp32']]}}},"
	                          "'N':{'output_node':true,'input':{'required':{'net':['NET']}}}}");
	struct producers *producers = producers_open(object_info, parse("['Load','N']"), NULL);
	struct generator generator = producers_generator(producers, "sd15");
	struct settings_list list = variations_of(&generator, NULL);

	is(chosen(shared, "wan2", 0), "wan_2.1_vae.safetensors",
	   "a loader first gets the outline for its family");
	is(chosen(shared, "wan2", 2), "ct-smoke-wan2.safetensors",
	   "and the family's stub after all outlines");
	is(chosen(shared, NULL, 2), "ct-smoke-blank.safetensors", "or blank weights, if its family has none");
	is(chosen("['None','a.pth']", "wan2", 0), "none", "a first choice that is no file stays");
	is(list.count == 1 ? list.items[0].words : "", "with Load's precision = \"fp16\"",
	   "a loader feeds in float32, and its other choices are variations of the node that it feeds");
	producers_drop(producers, "sd15", "Load", "Load raised");
	generator = producers_generator(producers, "sd15");
	is(json_string(
	       json_get(json_get(generator_build(&generator, "N", plain_settings).prompt, "1"), "inputs"),
	       "file"),
	   "b.pth", "a loader that fails is tried with its next file");
}

int
main(void)
{
	char folder[] = "/tmp/ct-smoke.XXXXXX";

	home_locate("bin/ct-smoke");
	rundir_name = mkdtemp(folder);
	json_save(run_path("plan.json"), parse(strf("{'format':1,'pack':{'dir':'%s'}}", folder)));
	file_write(run_path("outlines/vae/wan_2.1_vae.safetensors.outline"), "", 0);
	file_write(run_path("outlines/vae/sdxl_vae.safetensors.outline"), "", 0);
	test_graphs();
	test_feeding();
	test_producers();
	test_variations();
	test_models();
	file_remove(folder);
	return tap_done();
}
