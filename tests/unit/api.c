/* The api level's judge, and what it reads from ComfyUI's history. */
#include "judge/api.h"

#include <stdlib.h>
#include <string.h>

#include "api/checker.h"
#include "api/history.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "literals.h"
#include "run/finding.h"
#include "tap.h"

static const char *
judged(const char *facts, const char *reported)
{
	json *findings = json_new_array();
	struct list lines = {0};

	judge_api(
	    &(struct api_evidence){
	        parse(strf("[%s]", facts)),
	        parse(
	            "{'N':{'input':{'required':{'n':['INT',{'default':2048}],'m':['INT',{'default':9}]}}}}"),
	        "3.10", parse(strf("[%s]", reported))},
	    findings);
	FINDING_EACH (finding, findings)
		list_add(&lines, strf("%s %s", finding.rule, severity_name(finding.severity)));
	return list_join(&lines, ", ");
}

#define AT(line) "{'file':'a.py','line':" #line ","
#define MISSING "'kind':'missing','name':'comfy.gone','owner':'comfyui'"

static void
test_judge(void)
{
	is(judged(AT(1) MISSING "}," AT(9) MISSING "}", ""), "missing-name warning",
	   "one name is said once in a file");
	is(judged(AT(1) MISSING ",'node':'N'}", ""), "missing-name error",
	   "what a node always meets is an error");
	is(judged(AT(1) MISSING "}", AT(1) "'rule':'import-failed','severity':'error','message':'No module "
	                                   "named \\u0027comfy.gone\\u0027'}"),
	   "", "registration has said it");
	is(judged(
	       AT(1) "'kind':'standard','name':'datetime.UTC','is_here':true,'is_in_newest':true,'node':'N'}",
	       ""),
	   "newer-python warning", "an old Python is never certain");
	is(judged(AT(1) "'kind':'standard','name':'sys._x','is_here':true}", ""), "",
	   "a name that only the checker lacks");
	is(judged(AT(1) "'kind':'replacement','name':'f','when':'import'}", ""), "replacement-misfit warning",
	   "what **kwargs holds is not certain");
	is(judged(
	       AT(1) "'kind':'input','node':'N','input':'n'}," AT(2) "'kind':'input','node':'N','input':'m'}",
	       ""),
	   "implied-range warning", "a default at the editor's limit cannot be raised");
	is(oldest_python(NULL), "3.10", "the oldest Python is ComfyUI's");
	is(oldest_python(">=3.8"), "3.10", "also if the pack admits an older");
	is(oldest_python(">=3.12.1, <4"), "3.12", "or else the pack's own");
}

#define HISTORY                                                                                              \
	"cd \"$0\" && git init -q && mkdir -p comfy/text && "                                                \
	"save() { git add -A && git -c user.name=t -c user.email=t@t commit -qm x && git tag $1; } && "      \
	"seq 50 >comfy/clip.py && printf 'def old():\\n  pass\\ndef scale(a,\\n  b):\\n  pass\\n' "          \
	">comfy/utils.py && "                                                                                \
	"save v0.1.0 && git mv comfy/clip.py comfy/text/ && save v0.2.0 && "                                 \
	"printf 'def new():\\n  pass\\ndef scale(a,\\n  b):\\n  pass\\n' >comfy/utils.py && save v0.3.0 && " \
	"printf 'def new():\\n  pass\\ndef scale(a,\\n  b, crop):\\n  pass\\n' >comfy/utils.py && save "     \
	"v0.4.0 && echo made"

static const char *
since(const char *folder, struct api_fact fact)
{
	const char *sentence = history_of(folder, "HEAD", &fact);

	return sentence ? strchr(sentence, '(') : "nothing";
}

static void
test_history(void)
{
	const char *folder = mkdtemp(strf("%s/ct-history-XXXXXX", text_or(getenv("TMPDIR"), "/tmp")));

	is(proc_output(WORDS("sh", "-c", HISTORY, folder)), "made", "a repository with a history");
	is(since(folder, (struct api_fact){API_MISSING, .name = "comfy.clip", .defined_in = "comfy"}),
	   "(v0.2.0); see comfy.text.clip", "a module that has moved");
	is(since(folder,
	         (struct api_fact){API_MISSING, .name = "comfy.utils.old", .defined_in = "comfy/utils.py"}),
	   "(v0.3.0); see comfy.utils.new", "a function with a new name");
	is(since(folder,
	         (struct api_fact){API_CALL, .name = "comfy.utils.scale", .defined_in = "comfy/utils.py"}),
	   "(v0.4.0)", "a signature that has changed on its second line");
	is(since(folder, (struct api_fact){API_REPLACEMENT, .name = "scale", .defined_in = "comfy/utils.py",
	                                   .parameter = "crop"}),
	   "(v0.4.0)", "a new parameter");
	is(since(folder,
	         (struct api_fact){API_MISSING, .name = "comfy.utils.typo", .defined_in = "comfy/utils.py"}),
	   "nothing", "a name that never was");
	file_remove(folder);
}

int
main(void)
{
	test_judge();
	test_history();
	return tap_done();
}
