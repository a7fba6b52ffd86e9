/* The order of smoke's cases. The recorder here stands in for the real one, and for its server. */
#include <stdlib.h>

#include "base/home.h"
#include "base/text.h"
#include "judge/case.h"
#include "literals.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "smoke/schedule.h"
#include "tap.h"

/* What the node of a case does: NULL to return, or else the exception that it raises. */
static const char *(*behave)(const struct case_record *record, const char **node_id);
static struct list runs, lines, ids;

static const char *
describe(const struct case_record *record)
{
	return strf("%s%s%s%s", record->role == CASE_CONTROL ? "control of " : "", record->node,
	            record->variation ? " " : "", record->variation ? record->variation : "");
}

struct node_record
recorder_excuse(const struct recorder *recorder, const char *node)
{
	(void)recorder;
	return (struct node_record){.node = node};
}

struct case_outcome
recorder_run(struct recorder *recorder, struct case_record *record)
{
	const char *id = record->node_id, *raised = behave(record, &id);
	const char *end = strf("{'fact':'leave','node':'%s','result':'success','calls':1}", id);

	if (raised)
		end = strf(
		    "{'fact':'event','type':'execution_error','data':{'node_id':'%s','exception_type':'%s',"
		    "'exception_message':'','traceback':[]}}",
		    id, raised);
	record->facts =
	    journal_load(parse(strf("[{'fact':'begin'},{'fact':'enter','node':'%s'},%s]", id, end)));
	list_add(&runs, strf("%s%s", describe(record), record->on_empty_cache ? " again" : ""));
	return judge_case(record, &recorder->verdict.pack);
}

void
recorder_add_case(struct recorder *recorder, struct case_record *record)
{
	list_add(&lines, describe(record));
	list_add(&ids, record->id);
	smoke_verdict_take(&recorder->verdict, &(struct case_line){LINE_CASE, .smoke_case = *record});
}

void
recorder_add_node(struct recorder *recorder, struct node_record record)
{
	if (record.reason)
		list_add(&lines, strf("%s: %s", record.node, record.reason));
	smoke_verdict_take(&recorder->verdict, &(struct case_line){LINE_NODE, .node = record});
}

static struct smoke_verdict
scheduled(const char *schemas, const char *nodes, int budget)
{
	struct recorder recorder = {parse(strf("{%s}", schemas)), .verdict = smoke_verdict_open()};

	json_save(run_path("plan.json"),
	          parse(strf("{'format':1,'pack':{'dir':'/'},'smoke':{'budget':%d}}", budget)));
	plan_forget();
	runs = lines = ids = (struct list){0};
	recorder.verdict.pack.nodes = parse(nodes);
	schedule_run(&recorder, &(struct list){0}, plan()->smoke.budget, false);
	return recorder.verdict;
}

static const char *
returns(const struct case_record *record, const char **node_id)
{
	(void)record;
	(void)node_id;
	return NULL;
}

static const char *
divides_by_n(const struct case_record *record, const char **node_id)
{
	const json *inputs = json_get(json_get(record->prompt, *node_id), "inputs");

	return json_flag(inputs, "on") && json_number(inputs, "n") == 0 ? "ZeroDivisionError" : NULL;
}

static const char *
first_producer_raises(const struct case_record *record, const char **node_id)
{
	*node_id = same(json_string(json_get(record->prompt, "1"), "class_type"), "A") ? "1" : *node_id;
	return same(json_string(json_get(record->prompt, *node_id), "class_type"), "A") ? "KeyError" : NULL;
}

#define CHOOSES "{'output_node':true," REQUIRED("'c':[['a','b','c','b']]") "}"
#define SWITCHES(number) "'N':{'output_node':true," REQUIRED("'on':['BOOLEAN']" number) "}"

static void
test_order(void)
{
	behave = returns;
	scheduled("'A':" CHOOSES ",'B':" CHOOSES, "['A','B']", 60);
	is(list_join(&lines, "; "),
	   "A; B; A with c = \"b\"; B with c = \"b\"; A with c = \"c\"; B with c = \"c\"",
	   "every node starts before any is varied, they take turns, and no case comes twice");
	const char *first = list_join(&ids, " "),
	           *of_b = strf("%s %s %s", ids.items[1], ids.items[3], ids.items[5]);
	scheduled("'A':" CHOOSES ",'B':" CHOOSES, "['A','B']", 60);
	is(list_join(&ids, " "), first, "a second run has the same ids");
	scheduled("'B':" CHOOSES, "['B']", 60);
	is(list_join(&ids, " "), of_b, "a node's ids do not depend on the other nodes");
	scheduled("'A':" CHOOSES, "['A']", 0);
	is(list_join(&lines, "; "), "A: budget",
	   "a node that the budget does not reach has a line that says so");
}

static void
test_failures(void)
{
	behave = divides_by_n;
	ok(json_count(scheduled(SWITCHES(""), "['N']", 60).findings) == 1,
	   "a variation that raises is a finding");
	is(list_join(&runs, "; "), "N; N with on = true; N with on = true again", "it has to happen twice");
	is(list_join(&lines, "; "), "N; N with on = true", "and is one line");
	ok(!json_count(scheduled(SWITCHES(",'n':['INT']"), "['N']", 60).findings),
	   "it is none if the node takes it with no number at 0");
	is(list_join(&lines, "; "), "N; control of N with on = true; N with on = true",
	   "that control comes first");
	behave = first_producer_raises;
	struct smoke_verdict verdict =
	    scheduled("'A':{'output':['PIPE']},'B':{'output':['PIPE']},'N':{'output_node':true," REQUIRED(
	                  "'p':['PIPE']") "}",
	              "['A','B','N']", 60);
	is(list_join(&lines, "; "), "A; B; N; N", "a node whose producer fails is tried with the next");
	ok(smoke_verdict_on(&verdict, "N")->ran, "and has then run");
}

int
main(void)
{
	char folder[] = "/tmp/ct-schedule.XXXXXX";

	home_locate("bin/ct-smoke");
	rundir_name = mkdtemp(folder);
	test_order();
	test_failures();
	file_remove(folder);
	return tap_done();
}
