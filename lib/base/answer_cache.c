#include "base/answer_cache.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"

#define FOLDER "answers"
#define MOST_ANSWERS 100

static char *
path_of(const char *question)
{
	return home_cache(strf(FOLDER "/%s.json", text_digest(question, strlen(question))));
}

json *
answer_cache_load(const char *question)
{
	return json_load(path_of(question));
}

static void
make_room(void)
{
	struct list names = folder_names(home_cache(FOLDER));
	const char *oldest = NULL;
	time_t written = 0;

	if (names.count < MOST_ANSWERS)
		return;
	LIST_EACH (name, names) {
		const char *path = home_cache(strf(FOLDER "/%s", name));
		struct stat status;
		if (stat(path, &status) == 0 && (!oldest || status.st_mtime < written)) {
			oldest = path;
			written = status.st_mtime;
		}
	}
	if (oldest)
		file_remove(oldest);
}

void
answer_cache_save(const char *question, json *answer)
{
	make_room();
	json_save(path_of(question), answer);
}

void
answer_cache_clear(void)
{
	file_remove(home_cache(FOLDER));
}
