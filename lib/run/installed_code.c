#include "run/installed_code.h"

#include <string.h>

#include "base/cli.h"
#include "base/file.h"
#include "base/text.h"
#include "run/pack_files.h"
#include "run/plan.h"
#include "run/rundir.h"

#define RECORD "installed-code.json"
#define CODE_BYTES (16 * MIB)

static json *
digests_of_code(void)
{
	struct list files = pack_files(plan()->pack.dir);
	json *digests = json_new_object();

	LIST_EACH (file, files) {
		struct buf text = {0};
		if (any_word(ends_with, file, WORDS(".py", ".js", ".mjs")) &&
		    file_read(strf("%s/%s", plan()->pack.dir, file), CODE_BYTES, &text))
			json_set_string(digests, text_valid_utf8(file, strlen(file)),
			                text_digest(text.data, text.length));
		buf_free(&text);
	}
	return digests;
}

void
installed_code_note(const struct list *files)
{
	json *now = digests_of_code(), *noted = files ? json_load(workspace_path(RECORD)) : now;

	LIST_EACH (file, files && noted ? *files : (struct list){0})
		json_carry(noted, now, file);
	json_save(workspace_path(RECORD), noted);
}

static void
refuse_changed(const json *side, const json *other)
{
	JSON_EACH_KEY (file, digest, side)
		if (digest && !json_object_equal(digest, json_get(other, file)))
			die(EXIT_USAGE,
			    "%s has changed since ct-install copied the pack; run ct-install and ct-register "
			    "again, or try one node with ct-run --node",
			    file);
}

void
installed_code_check(void)
{
	static bool is_checked;

	if (is_checked || environment(SUMMARY_VARIABLE) || plan_is_attached() || plan()->watch ||
	    !is_folder(plan()->pack.dir))
		return;
	is_checked = true;
	const json *noted = json_load(workspace_path(RECORD)), *now = noted ? digests_of_code() : NULL;
	refuse_changed(now, noted);
	refuse_changed(noted, now);
}
