#include "lint/hazards.h"

#include "base/text.h"
#include "lint/callers.h"
#include "lint/requirements.h"
#include "lint/source.h"

/* NULL unless it is a module that several distributions supply. */
static const char *
module_of(const char *distribution)
{
	static const char *const suppliers[][2] = {
	    {"opencv-python", "cv2"},
	    {"opencv-python-headless", "cv2"},
	    {"opencv-contrib-python", "cv2"},
	    {"opencv-contrib-python-headless", "cv2"},
	    {"onnxruntime", "onnxruntime"},
	    {"onnxruntime-gpu", "onnxruntime"},
	    {"onnxruntime-directml", "onnxruntime"},
	    {"onnxruntime-openvino", "onnxruntime"},
	    {"onnxruntime-rocm", "onnxruntime"},
	    {"onnxruntime-silicon", "onnxruntime"},
	    {"pillow", "PIL"},
	    {"pillow-simd", "PIL"},
	};

	for (size_t i = 0; i < COUNT(suppliers); i++)
		if (same(suppliers[i][0], distribution))
			return suppliers[i][1];
	return NULL;
}

static void
check_conflicts(struct lint *lint, const struct requirement *all)
{
	for (const struct requirement *later = all; later->name; later++) {
		const char *module = module_of(later->name);
		for (const struct requirement *first = all; module && first < later; first++)
			if (same(module_of(first->name), module) && !same(first->name, later->name) &&
			    !(first->conditional && later->conditional))
				lint_report(
				    lint, "dist-conflict", "requirements.txt", later->line,
				    strf("%s and %s both supply %s, and overwrite each other; keep one",
				         first->name, later->name, module));
	}
}

static bool
has_contrib(const struct requirement *requirement)
{
	while (requirement->name && !starts_with(requirement->name, "opencv-contrib"))
		requirement++;
	return requirement->name != NULL;
}

int
hazards_check(struct lint *lint)
{
	if (!lint_files(lint, ".py").count)
		return step_skip(NO_PYTHON_FILES);
	const struct requirement *requirements = requirements_read();
	struct source source = source_scan(lint, NULL);
	bool heeds_cancel = source_has(&source, "interrupt-check");

	check_conflicts(lint, requirements);
	JSON_EACH (match, source.matches) {
		const char *rule = json_string(match, "rule");
		bool is_loop = same(rule, "uncancellable-loop");
		bool is_idle = (is_loop || same(rule, "cuda-literal")) &&
		               callers_is_library(&source, json_string(match, "file")) &&
		               !callers_reach(&source, match, REACH_ANYWHERE);
		bool is_supplied = same(rule, "cv2-contrib") && has_contrib(requirements);
		if (!is_idle && !is_supplied && !(is_loop && heeds_cancel))
			lint_report_match(lint, match);
	}
	return step_finish();
}
