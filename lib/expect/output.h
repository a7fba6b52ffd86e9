/* A workflow's outputs as things to compare, named by node, key and position. */
#ifndef CT_EXPECT_OUTPUT_H
#define CT_EXPECT_OUTPUT_H

#include "base/json.h"

/*
 * The exhibits of a job that has a verdict: {node, key, index, kind, ...}. An "image" is a PNG and a "file"
 * is any other; both have a filename, and a path in the run directory unless the server could not give
 * them. The "text" of a key holds all its other values, whole, as values.
 */
json *exhibits_of(const char *job, const json *verdict);
/* Only the images and files, for which the history need not be read. */
json *exhibits_of_files(const json *verdict);
/* Without those of the nodes that the expectations ignore. */
json *exhibits_heeded(const json *exhibits, const json *expect);
bool exhibit_is(const json *exhibit, const char *kind);
/* The one in the same place, or NULL. */
json *exhibit_counterpart(const json *exhibit, const json *others);
/* Start a record about it, with its node, key, index and kind. */
json *exhibit_place(const json *exhibit);
/* "images[0] of node 9" */
char *exhibit_label(const json *exhibit);
/* A text's values, one a line. */
const char *exhibit_text(const json *exhibit);
/* What an assertion is given, as ct-expect(1) describes it. */
char *exhibits_for_jq(const char *job, const json *verdict);

#endif
