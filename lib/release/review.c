#include "release/review.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"

void
review_scripts(const struct review *review,
               void (*take)(const struct review *, const char *, long, const char *))
{
	LIST_EACH (file, review->shipped) {
		struct buf source = {0};
		if (!ends_with(file, ".js") && !ends_with(file, ".mjs"))
			continue;
		file_read(strf("%s/%s", plan()->pack.dir, file), JSON_MAX_BYTES, &source);
		char *text = source.data;
		for (long line = 1; text; line++) {
			char *newline = strchr(text, '\n');
			if (newline)
				*newline++ = '\0';
			text += strspn(text, " \t");
			if (!starts_with(text, "//") && !starts_with(text, "/*") && !starts_with(text, "* "))
				take(review, file, line, text);
			text = newline;
		}
		buf_free(&source);
	}
}
