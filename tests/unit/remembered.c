/* The cache of small answers stays small. */
#include <stdlib.h>
#include <utime.h>

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "run/remembered.h"
#include "tap.h"

#define MOST_ANSWERS 100

int
main(void)
{
	char cache[] = "/tmp/ct-remembered.XXXXXX";
	json *answer = json_parse_lines("1\n", 2);

	setenv("CT_CACHE", mkdtemp(cache), 1);
	remembered_save("oldest", answer);
	LIST_EACH (name, folder_names(home_cache("remembered")))
		utime(home_cache(strf("remembered/%s", name)), &(struct utimbuf){1, 1});
	for (int i = 1; i < MOST_ANSWERS; i++)
		remembered_save(strf("question %d", i), answer);
	ok(remembered_load("oldest"), "an answer stays while there is room");
	remembered_save("newest", answer);
	ok(!remembered_load("oldest") && remembered_load("newest"), "the oldest makes room");
	ok(folder_names(home_cache("remembered")).count == MOST_ANSWERS, "and no other goes");
	file_remove(cache);
	return tap_done();
}
