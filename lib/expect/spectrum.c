#include "expect/spectrum.h"

#include <complex.h>
#include <math.h>

/* Twice the step, so that every sample is near the middle of some window. */
#define LENGTH (2 * SPECTRUM_WINDOW)
/* Encoders cut off above this, each where it likes. */
#define HIGHEST_HERTZ 15000
#define BANDS_PER_OCTAVE 24
#define BANDS 320
/* 60 dB below a full tone. Nothing quieter is told apart. */
#define QUIETEST (0.001 * LENGTH / 4)

double
sound_sample(const struct sound *sound, size_t at, unsigned channel)
{
	double sample =
	    at < sound->length ? ((const float *)sound->samples.data)[at * sound->channels + channel] : 0;

	return isfinite(sample) ? sample : 0;
}

static void
transform(double complex *values)
{
	for (size_t i = 1, reversed = 0; i < LENGTH; i++) {
		size_t bit = LENGTH / 2;
		for (; reversed & bit; bit /= 2)
			reversed ^= bit;
		reversed |= bit;
		if (i < reversed) {
			double complex swapped = values[i];
			values[i] = values[reversed];
			values[reversed] = swapped;
		}
	}
	for (size_t half = 1; half < LENGTH; half *= 2) {
		for (size_t k = 0; k < half; k++) {
			double complex turn = cexp(-I * M_PI * (double)k / (double)half);
			for (size_t i = k; i < LENGTH; i += 2 * half) {
				double complex odd = values[i + half] * turn;
				values[i + half] = values[i] - odd;
				values[i] += odd;
			}
		}
	}
}

/* Bands, since an encoder may replace noise by other noise of the same strength. */
static void
measure_bands(const struct sound *sound, unsigned channel, size_t from, size_t end, double *powers)
{
	static double complex values[LENGTH];

	for (size_t i = 0; i < LENGTH; i++) {
		size_t at = from + i - SPECTRUM_WINDOW / 2;
		bool is_inside = from + i >= SPECTRUM_WINDOW / 2 && at < end;
		values[i] =
		    is_inside ? sound_sample(sound, at, channel) * pow(sin(M_PI * (double)i / LENGTH), 2) : 0;
	}
	transform(values);
	for (size_t bin = 0; bin < LENGTH / 2 && bin * sound->rate < HIGHEST_HERTZ * LENGTH; bin++)
		powers[(size_t)(BANDS_PER_OCTAVE * log2((double)bin + 1))] += pow(cabs(values[bin]), 2);
}

double
spectrum_distance(const struct sound *a, const struct sound *b, size_t from, size_t to)
{
	size_t end = to < from + SPECTRUM_WINDOW ? to : (a->length < b->length ? a->length : b->length);
	double apart = 0, strengths[2] = {0};

	for (unsigned channel = 0; channel < a->channels; channel++) {
		double powers[2][BANDS] = {0};
		measure_bands(a, channel, from, end, powers[0]);
		measure_bands(b, channel, from, end, powers[1]);
		for (size_t band = 0; band < BANDS; band++) {
			apart += pow(sqrt(powers[0][band]) - sqrt(powers[1][band]), 2);
			strengths[0] += powers[0][band];
			strengths[1] += powers[1][band];
		}
	}
	return sqrt(apart) / fmax(sqrt(fmax(strengths[0], strengths[1])), QUIETEST);
}
