#include "report/badge.h"

#include <string.h>

#include "base/text.h"

#define LABEL "ComfyUI test"
#define LETTER_WIDTH 6
#define MARGIN 7

static void
add_half(struct buf *svg, size_t x, const char *colour, const char *words)
{
	size_t length = strlen(words) * LETTER_WIDTH;

	buf_printf(svg, "<rect x=\"%zu\" width=\"%zu\" height=\"20\" fill=\"%s\"/>\n", x,
	           MARGIN + length + MARGIN, colour);
	buf_printf(
	    svg, "<text x=\"%zu\" y=\"14\" textLength=\"%zu\" lengthAdjust=\"spacingAndGlyphs\">%s</text>\n",
	    x + MARGIN, length, words);
}

static const char *
colour_of(const char *state)
{
	if (same(state, "pass"))
		return "#15753c"; /* green */
	if (same(state, "stand-ins") || same(state, "simulated"))
		return "#0e6f80"; /* teal */
	if (same(state, "partial"))
		return "#5b4fc4"; /* violet */
	if (same(state, "fail"))
		return "#c2262e";                              /* red */
	return same(state, "skipped") ? "#6b7280" : "#8f5a00"; /* grey, amber */
}

char *
badge_text(const json *result)
{
	/* A fetched site may hold any text. */
	struct list parts = text_split(json_string_or(result, "badge", ""), "<>&");
	const char *message = list_join(&parts, " ");
	size_t middle = MARGIN + strlen(LABEL) * LETTER_WIDTH + MARGIN;
	size_t width = middle + MARGIN + strlen(message) * LETTER_WIDTH + MARGIN;
	struct buf svg = {0};

	buf_printf(&svg,
	           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"20\" role=\"img\">\n"
	           "<title>" LABEL ": %s</title>\n"
	           "<clipPath id=\"round\"><rect width=\"%zu\" height=\"20\" rx=\"3\"/></clipPath>\n"
	           "<g clip-path=\"url(#round)\" fill=\"#fff\" font-size=\"11\" "
	           "font-family=\"Verdana,DejaVu Sans,sans-serif\">\n",
	           width, message, width);
	add_half(&svg, 0, "#444", LABEL);
	add_half(&svg, middle, colour_of(json_string(result, "state")), message);
	buf_printf(&svg, "</g>\n</svg>\n");
	return svg.data;
}
