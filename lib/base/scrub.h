/* Taking secrets out of a file of any format, and leaving it readable. */
#ifndef CT_BASE_SCRUB_H
#define CT_BASE_SCRUB_H

#include <stdbool.h>

/*
 * In place. With drop_compressed a PNG also loses its compressed texts, which cannot be searched, if any
 * secret is known. False with errno set.
 */
bool scrub_file(const char *path, bool drop_compressed);

#endif
