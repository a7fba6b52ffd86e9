#include "report/badge.h"

#include <string.h>

#include "base/text.h"
#include "report/failure.h"
#include "run/status.h"

#define GREEN "#15753c"
#define TEAL "#0e6f80"
#define RED "#c2262e"
#define AMBER "#8f5a00"
#define GREY "#6b7280"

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

/* The message is never the pack's text. */
static char *
draw(const char *colour, const char *message)
{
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
	add_half(&svg, middle, colour, message);
	buf_printf(&svg, "</g>\n</svg>\n");
	return svg.data;
}

/* A level that only served another, which was then skipped, is not what the badge is about. */
static size_t
count_passed(const json *entries)
{
	size_t count = 0;

	JSON_EACH (entry, entries)
		count += has_status(entry, "pass") && !json_flag(entry, "implicit");
	return count;
}

char *
badge_text(const json *results)
{
	size_t workflows = count_passed(json_get(results, "workflows"));
	size_t asked_levels = count_passed(json_get(results, "levels"));

	if (fault_of(results) == EXIT_PACK)
		return draw(RED, "failed");
	if (json_flag(results, "nothing_ran"))
		return draw(AMBER, "no workflow ran");
	if (!json_flag(results, "success"))
		return draw(AMBER, json_flag(results, "unfinished") ? "unfinished" : "error");
	if (json_flag(results, "on_stand_ins"))
		return draw(TEAL, workflows
		                      ? strf("%zu workflow%s passed, %.0f on stand-ins (results unproved)",
		                             workflows, plural(workflows),
		                             json_number(json_get(results, "summary"), "on_stand_ins"))
		                      : "validated on stand-ins");
	if (workflows)
		return draw(GREEN, strf("%zu workflow%s passed", workflows, plural(workflows)));
	if (asked_levels)
		return draw(GREEN, strf("%zu level%s passed", asked_levels, plural(asked_levels)));
	return draw(GREY, "skipped");
}

char *
badge_of_doubt(const char *words)
{
	return draw(AMBER, words);
}
