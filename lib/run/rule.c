#include "run/rule.h"

#include "base/text.h"

const struct rule rules[] = {
    {"compile", LEVEL_SYNTAX, SEVERITY_ERROR},
    {"python-unavailable", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"no-manifest", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"non-cp1252", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"default-encoding", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"cuda-device", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"autocast", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"raw-layer", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"torch-load", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"empty-cache", LEVEL_SYNTAX, SEVERITY_WARNING},
    {"cuda-package-import", LEVEL_SYNTAX, SEVERITY_WARNING},

    {"layout", LEVEL_WARNINGS, SEVERITY_WARNING},
    {"weights", LEVEL_WARNINGS, SEVERITY_WARNING},
    {"abs-paths", LEVEL_WARNINGS, SEVERITY_WARNING},
    {"sys-path", LEVEL_WARNINGS, SEVERITY_WARNING},
    {"duplicates", LEVEL_WARNINGS, SEVERITY_WARNING},

    {"cpu-into-cuda", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"cuda-at-import", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"input-mutation", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"dist-conflict", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"cv2-contrib", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"bare-pip", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"cuda-literal", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"import-network", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"unrestored-patch", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"swallowed-registration", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"uncancellable-loop", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"hardcoded-precision", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"cache-clear-in-loop", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"unmanaged-model", LEVEL_HAZARDS, SEVERITY_WARNING},
    {"import-global-mutation", LEVEL_HAZARDS, SEVERITY_WARNING},

    {"script-import", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"script-throws", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"remote-resource", LEVEL_JAVASCRIPT, SEVERITY_WARNING},
    {"empty-list-throws", LEVEL_JAVASCRIPT, SEVERITY_WARNING},
    {"global-write", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"shared-document-write", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"shared-object-monkeypatch", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"document-level-listener", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"shared-dom-injection", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unguarded-message-listener", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"foreign-node-hook", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unnamespaced-extension", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unnamespaced-custom-element", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unprefixed-message-type", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unprefixed-storage-key", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unprefixed-broadcast-channel", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"global-css", LEVEL_JAVASCRIPT, SEVERITY_ERROR},
    {"unresolvable-bare-import", LEVEL_JAVASCRIPT, SEVERITY_WARNING},
    {"unscoped-css-injection", LEVEL_JAVASCRIPT, SEVERITY_WARNING},

    {"value-lost", LEVEL_EDITOR, SEVERITY_ERROR},
    {"core-node-changed", LEVEL_EDITOR, SEVERITY_ERROR},
    {"file-not-served", LEVEL_EDITOR, SEVERITY_ERROR},
    {"canvas-only", LEVEL_EDITOR, SEVERITY_WARNING},
    {0},
};

/* Their severity, and often their level, depends on the circumstances. */
static const char *const other_rules[] = {"assertion",
                                          "backslash-path",
                                          "bare-result",
                                          "black-image",
                                          "blocked-output",
                                          "breaking-change",
                                          "constructor-failed",
                                          "core-patched",
                                          "defeats-cache",
                                          "dependency-failed",
                                          "entrypoint-hidden",
                                          "expected-error",
                                          "expected-node",
                                          "function-missing",
                                          "hook-crashed-server",
                                          "hook-failed",
                                          "import-failed",
                                          "input-changed",
                                          "input-not-taken",
                                          "invalid-input",
                                          "is-changed-raises",
                                          "late-install",
                                          "limit",
                                          "limit-unmeasured",
                                          "logged-exception",
                                          "malformed-output",
                                          "missing-file",
                                          "name-shared",
                                          "name-taken",
                                          "needs-pack",
                                          "no-nodes",
                                          "no-object-info",
                                          "no-server",
                                          "node-broken",
                                          "node-crashes",
                                          "node-injected",
                                          "node-missing",
                                          "node-undecided",
                                          "node-undescribable",
                                          "nodes-unreadable",
                                          "not-installed",
                                          "not-repeatable",
                                          "optional-without-default",
                                          "output-dropped",
                                          "output-unavailable",
                                          "package-changed",
                                          "parameter-not-declared",
                                          "prestartup-failed",
                                          "pytest-failed",
                                          "reference",
                                          "refused",
                                          "requirement-broken",
                                          "returns-disagree",
                                          "rounded-seed",
                                          "screenshot-failed",
                                          "screenshot-incomplete",
                                          "scripts-only",
                                          "server-revived",
                                          "short-return",
                                          "stale-widgets",
                                          "test-failed",
                                          "torch-replaced",
                                          "undeclared-input",
                                          "undeclared-package",
                                          "unknown-node",
                                          "unreadable-workflow",
                                          "unused-node",
                                          "unused-value",
                                          "unwitnessed-output",
                                          "validation-failed",
                                          "value-undecided",
                                          "variation-raises",
                                          "video-incomplete",
                                          "workflow-unreadable",
                                          NULL};

const struct rule *
rule_named(const char *id)
{
	for (const struct rule *rule = rules; rule->id; rule++)
		if (same(rule->id, id))
			return rule;
	return NULL;
}

struct list
rule_ids(void)
{
	struct list ids = {0};

	for (const struct rule *rule = rules; rule->id; rule++)
		list_add(&ids, rule->id);
	list_extend(&ids, other_rules);
	return ids;
}
