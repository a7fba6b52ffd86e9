#include "lint/file_answers.h"

#include <string.h>

#include "base/text.h"
#include "run/rundir.h"

#define UNREADABLE ""

struct file_answers
file_answers_open(const char *name, const char *question)
{
	const char *path = strf("%s/%s.json", rundir_workspace(), name);

	return (struct file_answers){.path = path, .question = question, .earlier = json_load(path)};
}

bool
file_answers_add(struct file_answers *answers, const char *file, const char *content, size_t length)
{
	const char *key = UNREADABLE;

	if (content) {
		const char *whole = strf("%s %s %s", text_digest(content, length), answers->question, file);
		key = text_digest(whole, strlen(whole));
	}
	list_add(&answers->keys, key);
	if (json_has(answers->earlier, key))
		return false;
	list_add(&answers->changed, file);
	return true;
}

json *
file_answers_complete(const struct file_answers *answers, const json *of_changed)
{
	json *all = json_new_array(), *record = json_new_object();
	size_t taken = 0;

	LIST_EACH (key, answers->keys) {
		json *answer = json_has(answers->earlier, key) ? json_get(answers->earlier, key)
		                                               : json_at(of_changed, taken++);
		json_add(all, json_share(answer));
		if (!same(key, UNREADABLE))
			json_set(record, key, json_share(answer));
	}
	if (taken)
		json_save(answers->path, record);
	json_free(record);
	return all;
}
