/* The rules of instantiation and validation. */
#include "judge/validation.h"
#include "base/text.h"
#include "judge/construction.h"
#include "judge/schema_check.h"
#include "judge/stale_values.h"
#include "literals.h"
#include "tap.h"

#define SCHEMAS                                                                                              \
	"{'N':{'output':['IMAGE'],'input':{'required':{'image':['IMAGE'],'seed':['INT',{'min':0}],"          \
	"'mode':['COMBO',{'options':['a']}]},'optional':{'text':['STRING',{'forceInput':true}],'on':['"      \
	"BOOLEAN']}}},"                                                                                      \
	"'Pad':{'input':{'required':{'left':['INT'],'top':['INT']}}},"                                       \
	"'Tint':{'input':{'optional':{'tint':['COLOR'],'size':['INT']}}},"                                   \
	"'Dyn':{'input':{'required':{'d':['COMFY_DYNAMICCOMBO_V3',{'options':[{'key':'x','inputs':"          \
	"{'required':{'a':['INT']}}},{'key':'y'}]}],'on':['BOOLEAN']}}},"                                    \
	"'Forced':{'input':{'required':{'text':['STRING',{'forceInput':true}],'times':['INT']}}},"           \
	"'Style':{'input':{'required':{'style':[['oil'],{'control_after_generate':true}],'by':['FLOAT']}}}," \
	"'Load':{'output':['IMAGE','MASK'],'input':{'required':{'file':[['a.png']]}}},"                      \
	"'Show':{'output_node':true,'input':{'required':{'image':['IMAGE,LATENT']}}}}"

static void
found(json *findings, const char *expected, const char *claim)
{
	struct list labels = finding_labels(findings);

	is(list_join(&labels, " "), expected, claim);
}

static json *
constructed(const char *details)
{
	json *findings = json_new_array();

	judge_construction("N", parse(strf("{'constructed':true,'RETURN_TYPES':1,%s}", details)),
	                   parse(SCHEMAS), "p", findings);
	return findings;
}

static json *
untaken(const char *group, const char *type)
{
	json *findings = json_new_array();
	const char *schemas = strf("{'N':{'output':['IMAGE','*'],'input':{'%s':{'a':['%s']}}}}", group, type);

	judge_construction("N",
	                   parse(strf("{'constructed':true,'RETURN_TYPES':1,'%s':['a'],'method':{}}", group)),
	                   parse(schemas), "p", findings);
	return findings;
}

static json *
raised(const char *message)
{
	json *findings = json_new_array(), *account = parse("{'exception_type':'ImportError'}");

	json_set_string(account, "exception_message", message);
	judge_construction("N", account, parse("{'X':{'python_module':'custom_nodes.comfyui-here'}}"),
	                   "comfyui_own", findings);
	return findings;
}

static void
test_needs(void)
{
	const char *need = "warning:needs-pack", *failure = "error:constructor-failed";

	found(untaken("optional", "RARE"), "warning:input-not-taken",
	      "an input that nothing can feed does no harm");
	found(untaken("required", "RARE"), "error:input-not-taken", "unless it is required");
	found(untaken("optional", "IMAGE"), "error:input-not-taken", "one that a node can feed does");
	found(untaken("optional", "*"), "error:input-not-taken", "as does one that takes anything");
	found(untaken("optional", "INT"), "error:input-not-taken", "and a widget");
	found(raised("This node requires ComfyUI-Other to be installed."), need,
	      "a constructor needs a pack");
	found(raised("Please install other_ComfyUI."), need, "whose name may end in ComfyUI");
	found(raised("Needs the Other custom nodes"), need, "or lack it");
	found(raised("No module named 'ComfyUI-Other'"), need, "and imports it by its folder");
	found(raised("No module named 'cv2'"), failure, "a package is no pack");
	found(raised("Run pip install comfyui-helper"), failure, "whatever its name");
	found(raised("This node requires ComfyUI."), failure, "nor is ComfyUI");
	found(raised("ComfyUI-Own requires a cache folder; reinstall this custom node"), failure,
	      "nor the pack itself");
	found(raised("This node requires ComfyUI-Here"), failure, "a pack that is installed is no excuse");
	found(raised("/x/ComfyUI-Other/a.txt is required"), failure, "nor is a path");
	found(raised("ComfyUI-Other changed its tables"), failure, "nor a mere mention");
}

static void
test_construction(void)
{
	json *findings = json_new_array();

	judge_construction("N", NULL, NULL, "p", findings);
	found(findings, "error:constructor-failed", "no account is no pass");
	found(constructed("'required':['a'],'method':{'takes':['a'],'needs':['a']}"), "",
	      "a plain node passes");
	found(constructed("'required':['a'],'method':{'takes_any':true}"), "", "**kwargs takes every input");
	found(constructed("'optional':['a'],'method':{}"), "error:input-not-taken",
	      "an optional input must be taken");
	found(constructed("'required':['a'],'method':{'decorated':true}"), "warning:input-not-taken",
	      "behind a decorator that is only likely");
	found(constructed("'optional':['a'],'method':{'takes':['a'],'needs':['a']}"),
	      "warning:optional-without-default", "an optional input wants a default");
	found(constructed("'optional':['on'],'method':{'takes':['on'],'needs':['on']}"), "",
	      "but a widget is always sent");
	found(constructed("'open_ended':true,'method':{'needs':['a']}"), "",
	      "open-ended inputs may supply anything");
	found(constructed("'only_raises':true,'method':{'needs':['a']}"), "warning:parameter-not-declared",
	      "a node that is not meant to run only warns");
	found(constructed("'method':null"), "error:function-missing", "FUNCTION must name a method");
	found(constructed("'method':null,'RETURN_TYPES':0"), "", "unless the node can never run");
	found(constructed("'method':{},'RETURN_NAMES':'x'"), "warning:returns-disagree",
	      "a missing comma is noticed");
}

static json *
validated(json *answer, bool selected, bool will_run)
{
	json *findings = json_new_array();

	judge_validation(&(struct validation){parse("{'ok':true}"), answer, parse("['Show']"), selected,
	                                      will_run, NULL, NULL},
	                 findings);
	return findings;
}

static json *
refusal(const char *type, const char *value)
{
	return parse(strf("{'outputs':['2'],'graph':{'1':{'inputs':{'x':'%s'}}},'node_errors':{'1':{'errors':"
	                  "[{'type':'%s','extra_info':{'input_name':'x'}}]}}}",
	                  value, type));
}

static void
test_validation(void)
{
	const char *dropped =
	    "{'outputs':['1'],'graph':{'1':{'class_type':'Show'},'2':{'class_type':'Show'}}}";

	found(validated(refusal("value_not_in_list", "sd.ckpt"), true, true), "error:missing-file",
	      "a missing model fails a workflow that runs, though another output is valid");
	found(validated(refusal("value_not_in_list", "sd.ckpt"), true, false), "warning:missing-file",
	      "and not one that does not");
	found(validated(refusal("value_not_in_list", "v1.5"), true, false), "error:invalid-input",
	      "a stale choice is no file");
	found(validated(refusal("value_not_in_list", "cuda"), false, false), "warning:invalid-input",
	      "another lane may have more choices");
	found(validated(refusal("required_input_missing", ""), false, false), "error:invalid-input",
	      "a missing input is wrong on any lane");
	found(validated(parse(dropped), true, true), "error:output-dropped",
	      "a silently dropped output fails");
	found(validated(parse("{}"), true, true), "error:refused", "an empty answer is no pass");
}

/* A VALIDATE_INPUTS that takes these of a node's inputs, width and file. */
static json *
complaint(const char *const *taken, const char *words)
{
	struct list errors = {0};

	for (; *taken; taken++)
		list_add(&errors, strf("{'type':'custom_validation_failed','details':'%s%s','extra_info':{'"
		                       "input_name':'%s'}}",
		                       *taken, words, *taken));
	return validated(
	    parse(strf(
	        "{'graph':{'1':{'inputs':{'width':7,'file':'a.png'}}},'node_errors':{'1':{'errors':[%s]}}}",
	        list_join(&errors, ","))),
	    true, false);
}

static void
test_missing_files(void)
{
	found(validated(refusal("value_not_in_list", "torch.float16"), true, false), "error:invalid-input",
	      "a dotted word is no file");
	found(validated(refusal("value_not_in_list", "A.PNG [output]"), true, false), "warning:missing-file",
	      "a name with its folder is one");
	found(validated(parse("{'node_errors':{'1':{'errors':[{'type':'value_not_in_list','extra_info':"
	                      "{'input_config':['COMBO',{'options':[]}]}}]}}}"),
	                true, false),
	      "warning:missing-file", "an empty list is one of files, in V3's form too");
	found(complaint(WORDS("width"), ""), "error:invalid-input",
	      "a file that the check does not take is no excuse");
	found(complaint(WORDS("width", "file"), " - width must be even"),
	      "error:invalid-input error:invalid-input", "nor is one that it does not speak of");
	found(complaint(WORDS("width", "file"), " - cannot open a.png"), "warning:missing-file",
	      "one that it names is, and is said once");
	found(complaint(WORDS("file"), " - Not Found"), "warning:missing-file", "or that it misses");
	found(complaint(WORDS("file"), ""), "warning:missing-file", "or that it refuses without a word");
}

static json *
expecting(const char *words, const char *answer)
{
	json *findings = json_new_array();

	judge_validation(
	    &(struct validation){parse("{'ok':true}"), parse(answer), NULL, true, true, words, NULL},
	    findings);
	return findings;
}

static void
test_expected_refusals(void)
{
	const char *one =
	    "{'node_errors':{'1':{'class_type':'Scale','errors':[{'message':'smaller than min'}]}}}";
	const char *two =
	    "{'node_errors':{'1':{'errors':[{'message':'missing'},{'message':'smaller than min'}]}}}";

	found(expecting("than min", one), "", "an expected refusal passes");
	found(expecting("than max", one), "error:invalid-input", "another does not");
	found(expecting("Scale", one), "error:invalid-input", "the node's name does not count");
	found(expecting("than min", two), "warning:invalid-input", "a second reason is still shown");
	found(expecting("no outputs", "{'error':{'message':'Prompt has no outputs'}}"), "",
	      "a refusal of the whole can be expected");
	found(expecting("hung", "{'mishap':'hung'}"), "error:validation-failed", "a hang cannot");
}

static json *
estimated(const char *file, const char *link)
{
	json *graph = parse(
	    strf("{'1':{'class_type':'Load','inputs':{'file':'%s'}},'2':{'class_type':'Show','inputs':{%s}},"
	         "'3':{'class_type':'N','inputs':{}}}",
	         file, link));

	return validated(schema_check(graph, parse(SCHEMAS)), true, true);
}

static void
test_estimate(void)
{
	found(estimated("a.png", "'image':['1',0]"), "", "a node that feeds no output is not checked");
	found(estimated("b.png", "'image':['1',0]"), "warning:missing-file",
	      "the node may accept what is not listed");
	found(estimated("a.png", "'image':['1',1]"), "warning:invalid-input",
	      "a link of the wrong type is noticed");
	found(estimated("a.png", ""), "error:invalid-input", "a required input is required");
}

static json *
saved_with(const char *type, const char *members)
{
	json *findings = json_new_array();
	const char *file =
	    strf("{'nodes':[{'id':2,'type':'sub'}],"
	         "'definitions':{'subgraphs':[{'id':'sub','nodes':[{'id':1,'type':'%s',%s}]}]}}",
	         type, members);

	stale_values_in_editor_file(parse(file), parse(SCHEMAS),
	                            parse("['N','Pad','Tint','Dyn','Forced','Style']"), findings);
	return findings;
}

static json *
saved_as(const char *type, const char *values)
{
	return saved_with(type, strf("'widgets_values':[%s]", values));
}

static json *
named(const char *values)
{
	return saved_with("Tint",
	                  strf("'inputs':[{'name':'gone','widget':{}}],'widgets_values_named':{%s}", values));
}

static json *
saved(const char *values)
{
	return saved_as("N", values);
}

static const char *
undeclared(const char *value)
{
	json *findings = json_new_array();

	stale_values_in_prompt(parse(strf("{'1':{'class_type':'N','inputs':{'odd':%s}}}", value)),
	                       parse(SCHEMAS), NULL, true, findings);
	return json_string(json_at(findings, 0), "message");
}

static void
test_drift(void)
{
	found(saved("1,'fixed','a',true"), "", "values that fit");
	found(saved("1,'fixed','a',true,'extra'"), "", "a script's widget");
	found(saved("1,'a',true"), "warning:stale-widgets",
	      "a seed's control takes the next value, whatever it is");
	found(saved("1,'fixed','a'"), "", "too few values, of which the last can belong to no later widget");
	found(saved_as("Pad", "8"), "warning:stale-widgets", "and of which it can");
	found(saved("'a','fixed',1,true"), "warning:stale-widgets", "swapped values");
	found(saved("9007199254740993,'fixed','a',true"), "warning:rounded-seed", "2^53 + 1 is rounded");
	found(saved("12345678901234567000,'fixed','a',true"), "",
	      "a seed that the editor saved itself is not");
	found(saved_as("Forced", "'',3"), "", "an older frontend's value for a socket");
	found(saved_as("Style", "'oil','fixed','',0.5"), "", "a list's control and its filter");
	found(named("'tint':'#fff','note':1,'size':7"), "", "names tell a script's widget from the node's");
	found(named("'tint':'#fff'"), "", "and that a widget was added last");
	found(named("'size':7"), "warning:stale-widgets", "or before another");
	found(named("'gone':1,'tint':'#fff','size':7"), "warning:stale-widgets",
	      "or was removed from before one");
	found(named("'tint':7,'size':7"), "warning:stale-widgets", "a named value of the wrong type");
	found(saved_with("Tint", "'widgets_values':{'size':9007199254740993}"), "warning:rounded-seed",
	      "of values that a script loads, only the seeds are judged");
	found(saved_as("Tint", "77"), "warning:stale-widgets", "a colour is a widget");
	found(saved_as("Tint", "'#ffffff',77"), "", "whose value is text");
	found(saved_as("Dyn", "'x',1,true"), "", "a dynamic combo's widgets follow it");
	found(saved_as("Dyn", "'y',1,true"), "warning:stale-widgets", "those of the saved choice alone");
	is(undeclared("1"), "N (node 1) has no input odd, so ComfyUI ignores that value",
	   "an undeclared value is ignored");
	ok(contains(undeclared("['2',0]"), "passes the link on"), "an undeclared link is not");
}

int
main(void)
{
	test_construction();
	test_needs();
	test_validation();
	test_missing_files();
	test_expected_refusals();
	test_estimate();
	test_drift();
	return tap_done();
}
