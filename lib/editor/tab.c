#include "editor/tab.h"

#include <unistd.h>

#include "base/text.h"
#include "browser/browser.h"

/* editor/tasks.js says this of what a task did not expect, and editor/console.js adds a script's place. */
#define TASK_THREW "ComfyUI's editor threw"
#define IN_SCRIPT " (at "

static json *
describe_page(const struct tab *tab)
{
	json *page = json_new_object();

	/* So that the page of an earlier run is never taken for this one. */
	json_set_number(page, "owner", getpid());
	json_set_flag(page, "uses_vue", tab->uses_vue);
	json_set_number(page, "seconds", tab->seconds > 0 ? tab->seconds : BROWSER_LONGEST_WORK_SECONDS);
	if (tab->without_pack) {
		json *names = json_set(page, "hidden_routes", json_new_array());
		JSON_EACH_KEY (route, folder, tab->served->folders)
			json_add_string(names, text_split(route, "/").items[1]);
	}
	return page;
}

json *
tab_ask(const struct tab *tab, const char *command, json *request)
{
	if (!json_has(request, "input"))
		json_set(request, "input", json_new_object());
	json_set(json_get(request, "input"), "scripts", json_share(tab->served->scripts));
	json_set_string(request, "command", command);
	json_set(request, "page", describe_page(tab));
	json *reply = browser_ask_about_pack(request);
	const char *error = json_string(reply, "error");
	if (error && (tab->without_pack || (starts_with(error, TASK_THREW) && !contains(error, IN_SCRIPT))))
		die(EXIT_TOOL, "ct cannot work this frontend: %s", error);
	return reply;
}

json *
tab_inspect(struct tab *tab, json *nodes)
{
	json *request = json_new_object();

	json_set(json_set(request, "input", json_new_object()), "nodes", json_share(nodes));
	json *reply = tab_ask(tab, "inspectPage", request);
	tab->with_empty_list = json_get(reply, "with_empty_list");
	return reply;
}

const char *
tab_renderer(const struct tab *tab)
{
	return tab->uses_vue ? "vue" : "canvas";
}
