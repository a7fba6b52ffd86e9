#include "plan/toml.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"

/* The script's status for a document that is not TOML. */
#define BAD_DOCUMENT 2
/* uv may have to download a Python. */
#define TIMEOUT_SECONDS 300

/* Tried in turn until one has tomllib. */
static const char *const *const pythons[] = {
    WORDS("python3"),
    WORDS("python3.13"),
    WORDS("python3.12"),
    WORDS("python3.11"),
    WORDS("uv", "run", "--quiet", "--no-project", "--no-config", "--python", ">=3.11", "python"),
};

static int
run_script(const char *const *python, struct capture *capture)
{
	struct list argv = {0};
	const char *program = find_program(python[0]);

	if (!program)
		return -1;
	list_add(&argv, program);
	list_extend(&argv, python + 1);
	list_extend(&argv, WORDS("-I", "-S", home_data("py/toml_json.py")));
	return proc_run(&(struct command){.argv = argv.items}, TIMEOUT_SECONDS, capture);
}

static json *
convert(const struct buf *text, char **error)
{
	for (size_t i = 0; i < COUNT(pythons); i++) {
		struct capture capture = {.input = text->data, .input_length = text->length};
		int status = run_script(pythons[i], &capture);
		if (status == BAD_DOCUMENT && capture.out.length) {
			*error = capture.out.data;
			return NULL;
		}
		if (status != 0)
			continue;
		json *document = json_parse(capture.out.data, capture.out.length, NULL);
		if (!document)
			*error = strf("values are nested deeper than %d levels", JSON_MAX_DEPTH);
		return document;
	}
	die(EXIT_TOOL, "reading TOML needs Python 3.11 or newer; install one, or run `uv python install`");
}

json *
toml_load(const char *path, char **error)
{
	struct buf text = {0};
	json *document = NULL;

	*error = NULL;
	if (file_read(path, TOML_MAX_MIB * MIB, &text))
		document = convert(&text, error);
	else if (errno == EFBIG)
		*error = strf("larger than the limit of %d MiB", TOML_MAX_MIB);
	else
		*error = copy_string(errno == EINVAL ? "not a regular file" : strerror(errno));
	buf_free(&text);
	return document;
}
