/* Where two decoded files part. ct-expect(1) has the tolerances. */
#ifndef CT_EXPECT_MEDIA_DIFFERENCE_H
#define CT_EXPECT_MEDIA_DIFFERENCE_H

#include "expect/media.h"
#include "picture/picture.h"

struct media_difference {
	const char *mismatch;   /* as in "has 7 frames, not 8"; NULL if they match */
	double seconds;         /* from which they differ; negative if that is not known */
	struct picture picture; /* red where they differ; it may have no pixels. Free them */
};

/* expect is the workflow's table. */
struct media_difference media_compare(const struct media *expected, const struct media *actual,
                                      const json *expect);

#endif
