#include "browser/chromium.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/wake.h"
#include "browser/devtools.h"

#define START_SECONDS 60

static const char *const usual_names[] = {
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
};

static const char *const flags[] = {
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--hide-scrollbars",
    "--mute-audio",
    "--force-color-profile=srgb",
    "--lang=en-US",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-sync",
    "--disable-component-update",
    "--disable-background-networking",
    "--disable-quic",
    /* Otherwise a page spends half a second on collecting garbage just after it is frozen. */
    "--js-flags=--no-memory-reducer",
    /* Even headless, it would load the pages of its address bar. */
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    /* A proxy, or WebRTC, would go round the resolver's rules. */
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    NULL,
};

static struct proc browser;
static char *profile;
static int janitor = -1;

char *
chromium_need(void)
{
	const char *chosen = environment("CT_BROWSER");
	char *found = chosen ? find_program(chosen) : NULL;

	if (chosen && !found)
		die(EXIT_TOOL,
		    "CT_BROWSER names %s, which is not a program; name Chromium or Chrome, or unset it",
		    chosen);
	for (size_t i = 0; !found && i < COUNT(usual_names); i++)
		found = find_program(usual_names[i]);
	if (!found)
		die(EXIT_TOOL,
		    "cannot find Chromium; install it (`make setup` in ct's source does), or name it in "
		    "CT_BROWSER. API-format workflows with --no-shots need none");
	return found;
}

char *
chromium_host_of(const char *url)
{
	const char *scheme_end = strstr(url, "://"), *host = scheme_end ? scheme_end + 3 : url;

	if (host[strcspn(host, "@/")] == '@')
		host = strchr(host, '@') + 1;
	if (*host == '[')
		return copy_bytes(host + 1, strcspn(host + 1, "]"));
	return copy_bytes(host, strcspn(host, ":/"));
}

/*
 * Should we be killed, this shell removes the profile once both we and Chromium, as its stdout, have closed
 * the returned descriptor. It has no guard, since it must outlive us.
 */
static int
start_janitor(void)
{
	int ends[2];

	make_pipe(ends);
	if (fork() == 0) {
		setsid();
		dup2(ends[0], STDIN_FILENO);
		execl("/bin/sh", "sh", "-c", "while read -r _; do :; done; command -p rm -rf -- \"$0\"",
		      profile, (char *)NULL);
		_exit(EXIT_TOOL);
	}
	close(ends[0]);
	return ends[1];
}

static void
spawn(const char *program, const char *server_url, bool sandboxed)
{
	struct list argv = {0};
	int commands[2], answers[2];

	list_add(&argv, program);
	list_extend(&argv, flags);
	list_add(&argv, strf("--user-data-dir=%s/data", profile));
	list_add(&argv,
	         strf("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE %s", chromium_host_of(server_url)));
	if (!sandboxed)
		list_add(&argv, "--no-sandbox");
	janitor = start_janitor();
	int log = file_open_log(strf("%s/stderr", profile));
	make_pipe(commands);
	make_pipe(answers);
	/* A relative TMPDIR keeps the path of Chromium's socket within the limit of about 100 bytes. */
	browser = proc_start(&(struct command){
	    .argv = argv.items,
	    .folder = profile,
	    .env = WORDS("TMPDIR=.", strf("XDG_CONFIG_HOME=%s", profile), strf("XDG_CACHE_HOME=%s", profile)),
	    .fds = {0, janitor, log, commands[0], answers[1]},
	});
	close(log);
	close(commands[0]);
	close(answers[1]);
	devtools_connect(commands[1], answers[0]);
	free(argv.items);
}

/* NULL, or why it did not start. What it said is left in complaints. */
static char *
launch(const char *program, const char *server_url, bool sandboxed, struct buf *complaints)
{
	const char *temporary = environment("TMPDIR") ? environment("TMPDIR") : "/tmp";
	char *folder = strf("%s/ct-browser.XXXXXX", path_absolute(temporary));

	if (!mkdtemp(folder))
		return strf("cannot make Chromium's profile in %s; set TMPDIR to a folder with room",
		            temporary);
	profile = folder;
	spawn(program, server_url, sandboxed);
	if (devtools_call(NULL, "Browser.getVersion", NULL, clock_now() + START_SECONDS, NULL) ==
	    DEVTOOLS_ANSWERED)
		return NULL;
	file_read_from(strf("%s/stderr", profile), 0, 16 * KIB, complaints);
	char *said = text_last_lines(text_printable(buf_text(complaints), complaints->length), 1);
	return strf("%s %s before it was ready%s%s; name a working Chromium in CT_BROWSER", program,
	            chromium_bury(), *said ? ": " : "", text_shorten(said, 300));
}

char *
chromium_start(const char *program, const char *server_url)
{
	bool sandboxed = geteuid() != 0;
	struct buf complaints = {0};

	if (devtools_descriptor() >= 0)
		return NULL;
	chromium_stop();
	char *error = launch(program, server_url, sandboxed, &complaints);
	/* Containers and CI machines often forbid the namespaces that its sandbox is made of. */
	if (error && sandboxed &&
	    (contains(complaints.data, "sandbox") || contains(complaints.data, "namespace"))) {
		trace("Chromium's sandbox does not work on this machine, so it runs without");
		buf_free(&complaints);
		error = launch(program, server_url, false, &complaints);
	}
	buf_free(&complaints);
	return error;
}

void
chromium_stop(void)
{
	char *folder = profile;

	if (!folder)
		return;
	profile = NULL;
	proc_stop(&browser, 0);
	devtools_disconnect();
	proc_kill_descendants();
	file_remove(folder);
	close(janitor);
	free(folder);
}

char *
chromium_bury(void)
{
	bool ended = proc_wait(&browser, clock_now() + 0.25);
	char *ending = ended ? proc_describe_end(&browser) : copy_string("stopped answering");

	chromium_stop();
	return ending;
}
