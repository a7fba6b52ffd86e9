/* The records that several files read: what is loaded and saved again is what was stored. */
#include "base/text.h"
#include "literals.h"
#include "run/finding.h"
#include "run/installation.h"
#include "run/journal.h"
#include "run/verdict.h"
#include "tap.h"

#define INSTALLATION                                                                                         \
	"{'mode':'cached','comfyui_version':'0.3.1','comfyui_commit':null,'frontend_version':'1.2',"         \
	"'python_version':'3.12.1','comfyui_dir':'/c','custom_nodes_dir':'/c/n','pack_dir':'/c/n/p',"        \
	"'python':'/v/python','node_map':'/m','line_tracer':'/"                                              \
	"t','dependencies':['d'],'packages_before':{'a':'1'},"                                               \
	"'packages':{'a':'2'},'pack_changed_environment':true,'models_protection':'mounts',"                 \
	"'server_args':['--x'],'server_env':{'PATH':'/v'},'env_vars':['KEY'],'built_folders':['x/'],"        \
	"'reads_pack_files':true,'torch_triple':{'torch':'2.9','torchvision':'0.24','torchaudio':null}}"

static void
test_installation(void)
{
	json *saved = json_new_object();

	installation_save(saved, installation_load(parse(INSTALLATION)));
	is(json_text(saved), json_text(parse(INSTALLATION)), "an install's facts come back");
	ok(!installation_load(NULL)->pack_dir && installation_load(NULL)->mode == INSTALL_UNFINISHED,
	   "no facts give empty fields");
}

static void
test_journal(void)
{
	struct journal journal =
	    journal_load(parse("[{'fact':'started'},7,{'fact':'leave','node':'1','t':2.5,'"
	                       "returned':0,'declared':2},{'fact':'leave'}]"));
	struct fact leave = journal_first(journal, FACT_LEAVE);

	ok(journal.count == 4 && !journal.facts[0].kind && !journal.facts[1].kind,
	   "a line that no program reads keeps its place in a journal");
	ok(same(leave.node, "1") && leave.t == 2.5 && leave.counts.declared == 2, "the first fact of a kind");
	ok(leave.counts.returned == 0 && leave.counts.calls == NOT_COUNTED, "a count of 0 differs from none");
	ok(!journal_has(journal, FACT_END) && !journal_first(journal, FACT_END).document,
	   "a missing fact is empty");
	journal_free(&journal);
	ok(!journal_has(journal, FACT_LEAVE), "and so is a journal that was freed");
}

static void
test_finding(void)
{
	const char *stored =
	    "{'rule':'r','severity':'error','message':'m','file':'a.py','line':3,'traceback':'t',"
	    "'nodes':['A'],'source':'w.json','picture':'p.png','path':'x','module':'utils',"
	    "'waivers_met':['one'],'waiver':'one','of':'smoke'}";
	json *findings = json_new_array();

	is(json_text(finding_append(findings, finding_load(parse(stored)))), json_text(parse(stored)),
	   "a finding with every field");
	is(json_text(finding_add(findings, SEVERITY_WARNING, "r", "m")),
	   json_text(parse("{'rule':'r','severity':'warning','message':'m','file':null,'line':null}")),
	   "a finding with none but the first");
	struct finding finding =
	    finding_load(parse("{'other':1,'rule':'r','severity':'error','message':'m'}"));
	const char *borrowed = finding.message;
	finding.severity = SEVERITY_WARNING;
	finding_save(&finding);
	is(json_text(finding.document),
	   json_text(
	       parse("{'other':1,'rule':'r','severity':'warning','message':'m','file':null,'line':null}")),
	   "a change keeps the keys that the struct lacks");
	ok(borrowed == finding_load(finding.document).message, "and the strings that were borrowed");
	is(finding_describe(finding_load(parse("{'rule':7,'line':'x'}"))), "warning:  []",
	   "a damaged finding has empty fields");
}

#define ENDING                                                                                               \
	"'status':'fail','fault':'pack','reason':'node_error','error':'e','node_id':'1','node_type':'A',"    \
	"'exception_type':'KeyError','traceback':'t','file':'a.py','line':3"

static void
test_verdict(void)
{
	const char *stored =
	    "{'name':'w'," ENDING ",'evidence':['socket'],'findings':[1],'unchecked':[2],"
	    "'duration_seconds':0.25,'prompt_id':'p','nodes':[3],'resources':{'ram':{'peak':4}},"
	    "'needs':[5],'cuts':[6],'stand_ins':[7],'outputs':[8],'parts':[9],'observed':{" ENDING "},"
	    "'expectations':[],'comparisons':[],'waived':[10]}";
	struct verdict verdict = verdict_load(parse(stored));

	is(json_text(verdict_save(&verdict)), json_text(parse(stored)), "a verdict with every field");
	is(json_text(ending_save(verdict.ending)), json_text(verdict.observed), "an ending alone");
	verdict = verdict_load(parse("{'status':'passed'}"));
	ok(verdict_exit_code(&verdict) == EXIT_TOOL, "an unknown status is a failure of ours");
	ok(ending_load(parse("{'status':'fail','fault':'them'}")).fault == EXIT_TOOL,
	   "and so is an unknown fault");
}

int
main(void)
{
	test_installation();
	test_journal();
	test_finding();
	test_verdict();
	return tap_done();
}
