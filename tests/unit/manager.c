/* What Manager makes of a line of requirements.txt, up to 4.3 and in 4.6. */
#include "install/manager.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "tap.h"

#define GOES_ON "skips the line and goes on"

static const struct {
	const char *text;
	unsigned outcome;
	const char *newer;
} lines[] = {
    {"a>=1 ; os_name == \"nt\" # why", LINE_INSTALLED, NULL},
    {"torchmetrics >= 1", LINE_INSTALLED, NULL},
    {"transformers >= 4.0", LINE_INSTALLED, NULL},
    {"torch>=2", LINE_SKIPPED, NULL},
    {"transformers==4.0", LINE_SKIPPED, NULL},
    {"Torch >= 2", LINE_SKIPPED_BY_NEWER, NULL},
    {"transformers == 4.0", LINE_SKIPPED_BY_NEWER, NULL},
    {"git+https://example.invalid/a#egg=a", LINE_CUT, "keeps it"},
    {"a >= 1 --extra-index-url https://example.invalid", LINE_FAILS, "installs it"},
    {"-e .", LINE_FAILS, "installs it"},
    {"--editable=a", LINE_FAILS, "installs it"},
    {"-r more.txt", LINE_FAILS, GOES_ON},
    {"--extra-index-url https://example.invalid", LINE_FAILS, GOES_ON},
    {"torch --index-url https://example.invalid", LINE_FAILS, GOES_ON},
    {"a --extra-index-url=https://example.invalid", LINE_FAILS, NULL},
    {"a -f https://example.invalid", LINE_FAILS, NULL},
    {"-e . --no-deps", LINE_FAILS, NULL},
    {"a \\", LINE_FAILS, NULL},
    {BYTE_ORDER_MARK "a", LINE_FAILS, NULL},
};

int
main(void)
{
	char pack[] = "/tmp/ct-manager.XXXXXX";
	const json *packages = json_new_with("transformers", "5.0");

	if (!mkdtemp(pack))
		die(EXIT_TOOL, "cannot make a scratch folder:");
	for (size_t i = 0; i < COUNT(lines); i++) {
		file_write(strf("%s/requirements.txt", pack), lines[i].text, strlen(lines[i].text));
		const struct manager_line *line = manager_read(pack, packages);
		is(strf("%u, %s", line->outcome, text_or(line->newer, "alike")),
		   strf("%u, %s", lines[i].outcome, text_or(lines[i].newer, "alike")),
		   text_replace(copy_string(lines[i].text), "#", "\\#"));
	}
	file_remove(pack);
	return tap_done();
}
