#include "plan/waivers.h"

#include "base/text.h"
#include "plan/pattern.h"

void
setting_scoped_rules(const struct setting *setting)
{
	json *scopes = json_new_object();

	*(json **)setting->field = scopes;
	if (!json_is_object(setting->value))
		setting_refuse(setting, "must be a table; write lines such as Name = [\"rule\"] under it");
	JSON_EACH_KEY (scope, value, setting->value) {
		struct list ids = {0};
		setting_known_rules(
		    &(struct setting){setting->config, strf("%s %s", setting->name, scope), value, &ids});
		json_set(scopes, scope, json_new_strings(&ids));
	}
}

static json *
add_waiver(json *waivers, const char *rule, const char *name)
{
	json *waiver = json_add(waivers, json_new_object());

	json_set_string(waiver, "name", name);
	json_set_string(waiver, "rule", rule);
	return waiver;
}

const char *
waivers_plan(const struct config *config, const json *workflows, json *waivers)
{
	LIST_EACH (rule, config->lint_ignore)
		add_waiver(waivers, rule, strf("[test.lint] ignore = \"%s\"", rule));
	LIST_EACH (node, config->coverage_exempt)
		json_set_string(
		    add_waiver(waivers, "unused-node", strf("[test.coverage] exempt = \"%s\"", node)), "node",
		    node);
	JSON_EACH_KEY (node, ids, config->lint_nodes) {
		JSON_EACH (id, ids) {
			const char *name = strf("[test.lint.nodes] %s = %s", node, json_text(id));
			json_set_string(add_waiver(waivers, json_as_string(id), name), "node", node);
		}
	}
	JSON_EACH_KEY (pattern, ids, config->lint_workflows) {
		json *names = json_new_array();
		JSON_EACH (workflow, workflows)
			if (pattern_covers(pattern, json_string(workflow, "file")) ||
			    same(pattern, json_string(workflow, "name")))
				json_add_string(names, json_string(workflow, "name"));
		if (!json_count(names))
			return strf("[test.lint.workflows] \"%s\" matches no workflow of the pack; ct-run -n "
			            "-v lists them",
			            pattern);
		JSON_EACH (id, ids) {
			const char *name = strf("[test.lint.workflows] %s = %s", pattern, json_text(id));
			json_set(add_waiver(waivers, json_as_string(id), name), "workflows",
			         json_share(names));
		}
	}
	return NULL;
}
