/* The cache of small answers stays small. */
#include <stdlib.h>
#include <utime.h>

#include "base/answer_cache.h"
#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "tap.h"

#define MOST_ANSWERS 100

int
main(void)
{
	char cache[] = "/tmp/ct-answers.XXXXXX";
	json *answer = json_parse_lines("1\n", 2);

	setenv("CT_CACHE", mkdtemp(cache), 1);
	answer_cache_save("oldest", answer);
	LIST_EACH (name, folder_names(home_cache("answers")))
		utime(home_cache(strf("answers/%s", name)), &(struct utimbuf){1, 1});
	for (int i = 1; i < MOST_ANSWERS; i++)
		answer_cache_save(strf("question %d", i), answer);
	ok(answer_cache_load("oldest"), "an answer stays while there is room");
	answer_cache_save("newest", answer);
	ok(!answer_cache_load("oldest") && answer_cache_load("newest"), "the oldest makes room");
	ok(folder_names(home_cache("answers")).count == MOST_ANSWERS, "and no other goes");
	file_remove(cache);
	return tap_done();
}
