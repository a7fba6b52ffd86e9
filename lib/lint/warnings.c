#include "lint/warnings.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "lint/source.h"
#include "run/plan.h"

#define MIN_DUPLICATE_LINES 100

static void
check_layout(struct lint *lint, const struct source *source)
{
	const char **expected = WORDS("setup.py", "conftest.py", "uninstall.py", "enable.py", "disable.py");
	struct list files = lint_files(lint, ".py");

	LIST_EACH (file, files)
		if (!strchr(file, '/') && !json_has(source->imported, file) &&
		    !any_word(same, file, expected) && !same(lint_path(file), plan()->custom))
			lint_report(lint, "layout", file, 0,
			            "the pack never imports this file in its top folder; move it to a folder "
			            "such as scripts/");
}

static void
check_weights(struct lint *lint)
{
	static const char *const endings[] = {".safetensors", ".sft",  ".ckpt",   ".pt", ".pth",
	                                      ".onnx",        ".gguf", ".tflite", ".h5", ".bin"};

	for (size_t i = 0; i < COUNT(endings); i++) {
		struct list files = lint_files(lint, endings[i]);
		LIST_EACH (file, files)
			if (!same(endings[i], ".bin") || file_size(lint_path(file)) >= (off_t)MIB)
				lint_report(lint, "weights", file, 0,
				            "every clone of the pack carries this model file; download it "
				            "into ComfyUI's models/");
	}
}

static void
check_duplicates(struct lint *lint, const struct source *source)
{
	struct list files = lint_files(lint, ".py");
	json *first_with = json_new_object();

	LIST_EACH (file, files) {
		const char *text = source_text(source, file);
		if (text_line_count(text) < MIN_DUPLICATE_LINES ||
		    !same(path_absolute(lint_path(file)), lint_path(file)))
			continue;
		if (json_has(first_with, text))
			lint_report(lint, "duplicates", file, 0,
			            strf("this file is the same as %s; keep one, and import it",
			                 json_string(first_with, text)));
		else
			json_set_string(first_with, text, file);
	}
}

int
warnings_check(struct lint *lint)
{
	if (!lint_files(lint, ".py").count)
		return step_skip(NO_PYTHON_FILES);
	struct source source = source_scan(lint, NULL);

	check_layout(lint, &source);
	check_weights(lint);
	check_duplicates(lint, &source);
	JSON_EACH (match, source.matches)
		lint_report_match(lint, match);
	return step_finish();
}
