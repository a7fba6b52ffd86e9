#include "javascript/isolation.h"

#include <string.h>

#include "base/text.h"
#include "javascript/namespace.h"
#include "javascript/selector.h"
#include "lint/scan.h"

static enum severity
namespace_severity(const struct namespaces *namespaces)
{
	return namespaces->guessed ? SEVERITY_WARNING : SEVERITY_ERROR;
}

/* What lies between the quotes of the literal that a rule captured. */
static char *
literal(const json *match)
{
	const char *quoted = match_capture(match, "TEXT");

	return quoted && strlen(quoted) >= 2 ? copy_bytes(quoted + 1, strlen(quoted) - 2) : NULL;
}

/* Each finding is placed like the match, or for a whole file at its own line. */
static void
check_css(struct lint *lint, const struct namespaces *namespaces, json *match, const char *css)
{
	bool is_file = !json_has(match, "captures");

	JSON_EACH (selector, selectors_global(css)) {
		if (is_file)
			json_carry(match, selector, "line");
		json_set_string(
		    match, "message",
		    strf("the selector \"%s\" styles the whole page; add a class of the pack's own to it",
		         json_string(selector, "text")));
		lint_report_match_as(lint, match, namespace_severity(namespaces));
	}
}

static void
check_name(struct lint *lint, const struct namespaces *namespaces, json *match, const char *name)
{
	/* The prefix may be what is substituted. */
	if (contains(name, "${") || namespaces_cover(namespaces, name))
		return;
	json_set_string(match, "message",
	                strf("%s does not begin with \"%s\"; prefix it, or list its prefix in "
	                     "[test.javascript] namespaces",
	                     json_string(match, "message"), namespaces->prefixes.items[0]));
	lint_report_match_as(lint, match, namespace_severity(namespaces));
}

void
isolation_check(struct lint *lint, const struct list *files, const json *foreign_nodes)
{
	struct namespaces namespaces = namespaces_of_pack();
	struct scan scan = {.language = "javascript"};

	LIST_EACH (file, *files) {
		if (!ends_with(file, ".css")) {
			list_add(&scan.files, file);
			continue;
		}
		json *match = json_new_object();
		json_set_string(match, "rule", "global-css");
		json_set_string(match, "file", file);
		check_css(lint, &namespaces, match, scan_text(file));
	}
	JSON_EACH (match, scan_run(&scan)) {
		const char *rule = json_string(match, "rule"), *text = literal(match);
		if (text && same(rule, "global-css"))
			check_css(lint, &namespaces, match, text);
		else if (text && !same(rule, "foreign-node-hook"))
			check_name(lint, &namespaces, match, text);
		else if (!text || json_has(foreign_nodes, text))
			lint_report_match(lint, match);
	}
}
