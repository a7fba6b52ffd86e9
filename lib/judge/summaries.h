/* The witness's summaries of values, compared. ct-smoke(1) has their fields. */
#ifndef CT_JUDGE_SUMMARIES_H
#define CT_JUDGE_SUMMARIES_H

#include "base/json.h"

/* Shares of the largest value: what rounding explains, and what another way to compute the same does. */
#define TOLERANCE_EXACT 1e-5
#define TOLERANCE_ALIKE 0.05

/* Of two summaries, or two arrays or objects of them. Objects that have no summary count as alike. */
bool summaries_differ(const json *a, const json *b, double tolerance);
/* The tensor that it is, or that of a latent; NULL if it has none with a fingerprint. */
const json *summary_tensor(const json *summary);
/* A new summary of one half of a batch of two; NULL for any other tensor. */
json *summary_half(const json *tensor, size_t index);
bool summaries_share_shape(const json *a, const json *b);
/* The root mean square of the difference between two tensors of one shape, roughly. */
double summaries_distance(const json *a, const json *b);
/* Such as "1 x 64 x 128 values from 0 to 1", or a text in quotes. */
const char *summary_describe(const json *summary);
const char *summaries_both_sides(const json *a, const json *b);
/* The same for the first pair of two arrays that differs, or NULL. What only holds other values comes last.
 */
const char *summaries_difference(const json *first, const json *second, double tolerance);

#endif
