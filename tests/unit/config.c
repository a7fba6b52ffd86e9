/* The config's reader, on documents given as JSON. */
#include "base/text.h"
#include "plan/config_reader.h"
#include "tap.h"

static struct config
read_test_table(const char *members)
{
	char *text = strf("{\"test\": {%s}}", members);

	for (char *quote; (quote = strchr(text, '\''));)
		*quote = '"';
	json *document = json_parse(text, strlen(text), NULL);
	if (!document)
		die(EXIT_TOOL, "not JSON: %s", text);
	return config_read(document);
}

/* How many orderings of names[from...] resolve to the expected run. */
static int
count_orderings(struct list *names, size_t from, level_set expected)
{
	int count = 0;

	if (from == names->count) {
		struct config config = read_test_table(strf("'levels': ['%s']", list_join(names, "', '")));
		return !config.error && level_resolve(config_levels(&config, LANE_LINUX_CPU)) == expected;
	}
	for (size_t i = from; i < names->count; i++) {
		const char *first = names->items[from], *other = names->items[i];
		names->items[from] = other, names->items[i] = first;
		count += count_orderings(names, from + 1, expected);
		names->items[from] = first, names->items[i] = other;
	}
	return count;
}

static void
test_orderings(void)
{
	struct list names = text_split("custom execution-light syntax validation install syntax", " ");
	level_set run = LEVEL_BIT(LEVEL_SYNTAX) | LEVEL_BIT(LEVEL_INSTALL) | LEVEL_BIT(LEVEL_REGISTRATION) |
	                LEVEL_BIT(LEVEL_VALIDATION) | LEVEL_BIT(LEVEL_EXECUTION_LIGHT) |
	                LEVEL_BIT(LEVEL_CUSTOM);

	ok(count_orderings(&names, 0, run) == 720, "all 720 orderings of a level list give the same run");
}

static void
test_mistakes(void)
{
	static const char *const mistakes[][2] = {
	    {"'levels': ['sintax']", "unknown level \"sintax\"; did you mean \"syntax\"?"},
	    {"'levels': []", "is empty"},
	    {"'levels': ['execution', 'execution_light']", "both execution_light and execution"},
	    {"'levels': ['all', 'execution_light']", "which \"all\" includes"},
	    {"'levels': [1]", "[test] levels must be text in quotes"},
	    {"'level': 'all'", "did you mean \"levels\"?"},
	    {"'python-version': '3.11'", "did you mean \"python_version\"?"},
	    {"'python_version': 3.1", "must be text in quotes"},
	    {"'custom': ''", "must be text in quotes"},
	    {"'res': 9217", "from 100 to 9216"},
	    {"'res': 4294968376", "from 100 to 9216"},
	    {"'res': '1080'", "not \"1080\""},
	    {"'boot_timeout': 0", "above 0"},
	    {"'boot_timeout': NaN", "above 0"},
	    {"'boot_timeout': true", "not true"},
	    {"'cpu': 'all'", "move it under [test.workflows]"},
	    {"'skip_workflow': true", "move it under a lane's table"},
	    {"'workflows': ['a']", "must be a table; write [test.workflows]"},
	    {"'workflws': {}", "[test.workflws] is an unknown key; did you mean \"workflows\"?"},
	    {"'workflows': {'cpu': true}", "must be \"all\", \"none\", a list"},
	    {"'workflows': {'cpu': {'exlude': []}}", "did you mean \"exclude\"?"},
	    {"'workflows': {'res': 720}", "move it under [test]"},
	    {"'lanes': {'lanes': ['linux-cdua']}", "unknown lane \"linux-cdua\"; did you mean"},
	    {"'platforms': {'linuz': true}", "did you mean \"linux\"?"},
	    {"'platforms': {'linux': 'yes'}", "true or false"},
	    {"'platforms': ['linux']", "under [test.lanes]"},
	    {"'linuz': {}", "did you mean \"linux\"?"},
	    {"'LANE': {}", "unknown key"},
	    {"'linux': true", "must be a table"},
	    {"'linux': {'skip_workflows': true}", "[test.linux] skip_workflows is an unknown key"},
	    {"'linux': {}, 'linux_cpu': {}", "the same lane as [test.linux]"},
	    {"'coverage': {'inputs': {'mode': ['a']}}", "write Node.input"},
	};

	for (size_t i = 0; i < COUNT(mistakes); i++) {
		const char *error = read_test_table(mistakes[i][0]).error;
		is(contains(error, mistakes[i][1]) ? mistakes[i][1] : error, mistakes[i][1], mistakes[i][0]);
	}
}

int
main(void)
{
	test_orderings();
	test_mistakes();
	ok(read_test_table("'res': 9216").res == 9216, "the largest picture is allowed");
	ok(!read_test_table("'workflows': {'gpu': 'all', 'cuda': []}").cuda.all, "cuda beats gpu");
	ok(read_test_table("'windows_portable_gpu': {'enabled': true}").claimed ==
	       LANE_BIT(LANE_WINDOWS_PORTABLE_CUDA),
	   "a lane's table may have an old name");
	return tap_done();
}
