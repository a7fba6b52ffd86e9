/* The rules of instantiation and validation. */
#include "inspect/construction.h"
#include "inspect/drift.h"
#include "inspect/estimate.h"
#include "inspect/validation.h"
#include "literals.h"
#include "tap.h"

#define SCHEMAS                                                                                              \
	"{'N':{'output':['IMAGE'],'input':{'required':{'image':['IMAGE'],'seed':['INT',{'min':0}],"          \
	"'mode':['COMBO',{'options':['a']}]},'optional':{'text':['STRING',{'forceInput':true}],'on':['"      \
	"BOOLEAN']}}},"                                                                                      \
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

	judge_construction("N", parse(strf("{'constructed':true,'RETURN_TYPES':1,%s}", details)), "p",
	                   findings);
	return findings;
}

static void
test_construction(void)
{
	json *findings = json_new_array();

	judge_construction("N", NULL, "p", findings);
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
	found(constructed("'open_ended':true,'method':{'needs':['a']}"), "",
	      "open-ended inputs may supply anything");
	found(constructed("'method':null"), "error:function-missing", "FUNCTION must name a method");
	found(constructed("'method':null,'RETURN_TYPES':0"), "", "unless the node can never run");
	found(constructed("'method':{},'RETURN_NAMES':'x'"), "warning:returns-disagree",
	      "a missing comma is noticed");
}

static json *
validated(json *answer, bool selected, bool will_run)
{
	json *findings = json_new_array();

	judge_validation(
	    &(struct validation){parse("{'ok':true}"), answer, parse("['Show']"), selected, will_run},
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

static json *
estimated(const char *file, const char *link)
{
	json *graph = parse(
	    strf("{'1':{'class_type':'Load','inputs':{'file':'%s'}},'2':{'class_type':'Show','inputs':{%s}},"
	         "'3':{'class_type':'N','inputs':{}}}",
	         file, link));

	return validated(estimate_validation(graph, parse(SCHEMAS)), true, true);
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
saved(const char *values)
{
	json *findings = json_new_array();
	const char *file = strf(
	    "{'definitions':{'subgraphs':[{'nodes':[{'id':1,'type':'N','widgets_values':[%s]}]}]}}", values);

	drift_in_editor_file(parse(file), parse(SCHEMAS), parse("['N']"), findings);
	return findings;
}

static void
test_drift(void)
{
	found(saved("1,'a',true"), "", "values that fit");
	found(saved("1,'fixed','a',true,'extra'"), "", "a seed's control value, and a script's widget");
	found(saved("1,'a'"), "warning:stale-widgets", "too few values");
	found(saved("'a',1,true"), "warning:stale-widgets", "swapped values");
	found(saved("9007199254740993,'a',true"), "warning:rounded-seed", "2^53 + 1 is rounded");
	found(saved("12345678901234567000,'a',true"), "", "a seed that the editor saved itself is not");
}

int
main(void)
{
	test_construction();
	test_validation();
	test_estimate();
	test_drift();
	return tap_done();
}
