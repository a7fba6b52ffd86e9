/* Comparing sounds by their frequencies, which a lossy encoder keeps while it changes every sample. */
#ifndef CT_EXPECT_SPECTRUM_H
#define CT_EXPECT_SPECTRUM_H

#include "expect/media.h"

/* In samples. Its bins are a semitone apart at about 180 Hz. */
#define SPECTRUM_WINDOW ((size_t)4096)

/* 0 beyond its end. */
double sound_sample(const struct sound *sound, size_t at, unsigned channel);
/* Around the samples from..to of two sounds of one rate: from 0 for equal ones, to 1 or more. */
double spectrum_distance(const struct sound *a, const struct sound *b, size_t from, size_t to);

#endif
