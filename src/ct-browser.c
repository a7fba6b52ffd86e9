/* ct-browser: keep one page of ComfyUI's frontend open for the run. */
#include "base/text.h"
#include "browser/browser.h"
#include "browser/chromium.h"
#include "browser/keeper.h"
#include "run/plan.h"
#include "run/rundir.h"

static bool no_page, second;

static const struct cli_option options[] = {
    RUNDIR_OPTION,
    {0, "no-page", NULL, "has no effect: the page loads when it is first needed", .flag = &no_page},
    {0, "second", NULL, "do nothing, as there is only one browser", .flag = &second},
    {0},
};

static const struct cli cli = {
    .name = "ct-browser",
    .operands = "check|start|stop",
    .summary = "Find, start or stop the browser that converts workflows and takes screenshots.",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
};

static void
stop(void)
{
	keeper_stop(KEEPER_BROWSER);
	mailbox_sweep();
}

static void
start(void)
{
	plan();
	chromium_need();
	keeper_start(KEEPER_BROWSER, keep_browser);
	const char *error = json_string(browser_send(mailbox_request("start")), "error");
	if (error) {
		keeper_stop(KEEPER_BROWSER);
		die(EXIT_TOOL, "%s", error);
	}
}

int
main(int argc, char **argv)
{
	const char *command = cli_parse(&cli, argc, argv).items[0];

	if (second)
		return EXIT_PASSED;
	if (same(command, "check"))
		say("%s", chromium_need().items[0]);
	else if (same(command, "start"))
		start();
	else if (same(command, "stop"))
		stop();
	else
		die(EXIT_USAGE, "unknown command \"%s\"; use check, start or stop", command);
	return EXIT_PASSED;
}
