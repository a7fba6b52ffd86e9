#include "browser/chromium.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cli.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "base/wake.h"
#include "browser/devtools.h"
#include "server/proxy.h"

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
    /* Otherwise a page collects garbage for a quarter of a second as it loads, and more once it is frozen. */
    "--js-flags=--no-memory-reducer --min-semi-space-size=64 --initial-old-space-size=512",
    /* Even headless, it would load the pages of its address bar. */
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    /* WebRTC would go round the resolver's rules. */
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    NULL,
};

static struct proc browser;
static char *profile;
/* The shell of start_remover, and the pipe that it waits on. */
static struct proc remover;
static int remover_pipe = -1;

/* Ubuntu's chromium-browser is a script that runs a snap, if that is installed. */
static bool
launches_snap(const char *program)
{
	struct buf start = {0};

	file_read_from(program, 0, 16 * KIB, &start);
	bool launches = starts_with(program, "/snap/") ||
	                (starts_with(start.data, "#!") && contains(start.data, "/snap/bin/"));
	buf_free(&start);
	return launches;
}

/* A snap is the last resort: it is confined, and has a /tmp of its own. */
static struct list
installed_browsers(void)
{
	struct list programs = {0}, snaps = {0};

	for (size_t i = 0; i < COUNT(usual_names); i++) {
		char *program = find_program(usual_names[i]);
		if (program)
			list_add(launches_snap(program) ? &snaps : &programs, program);
	}
	LIST_EACH (snap, snaps)
		if (programs.count || proc_output(WORDS(snap, "--version")))
			list_add(&programs, snap);
	return programs;
}

struct list
chromium_need(void)
{
	const char *chosen = environment("CT_BROWSER");
	struct list programs = {0};

	if (!chosen)
		programs = installed_browsers();
	else if (find_program(chosen))
		list_add(&programs, find_program(chosen));
	else
		die(EXIT_TOOL,
		    "CT_BROWSER names %s, which is not a program; name Chromium or Chrome, or unset it",
		    chosen);
	if (!programs.count)
		die(EXIT_TOOL,
		    "cannot find Chromium; install it (`make setup` in ct's source does), or name it in "
		    "CT_BROWSER. API-format workflows with --no-shots need none");
	return programs;
}

/*
 * Should we be killed, this shell removes the profile once both we and Chromium, as its stdout, have closed
 * the returned descriptor. It has no guard, since it must outlive us.
 */
static int
start_remover(void)
{
	int ends[2];

	make_pipe(ends);
	remover.group = fork();
	if (remover.group == 0) {
		setsid();
		dup2(ends[0], STDIN_FILENO);
		execl("/bin/sh", "sh", "-c", "while read -r _; do :; done; command -p rm -rf -- \"$0\"",
		      profile, (char *)NULL);
		_exit(EXIT_TOOL);
	}
	close(ends[0]);
	return ends[1];
}

/* Every other name fails to resolve. A proxy resolves names itself, so it gets only the server's requests. */
static void
allow_only(struct list *argv, const char *server_url)
{
	struct address server = address_parse(server_url), proxy = proxy_for(server_url);
	struct buf script = {0};

	list_add(argv, strf("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE %s",
	                    proxy.url ? proxy.host : server.host));
	if (!proxy.url) {
		list_add(argv, "--no-proxy-server");
		return;
	}
	const char *kind = starts_with(proxy.scheme, "socks4")  ? "SOCKS"
	                   : starts_with(proxy.scheme, "socks") ? "SOCKS5"
	                   : same(proxy.scheme, "https")        ? "HTTPS"
	                                                        : "PROXY";
	buf_printf(
	    &script,
	    "function FindProxyForURL(url, host) { return host == '%s'.toLowerCase() ? '%s %s' : 'DIRECT'; }",
	    server.host, kind, address_authority(&proxy));
	list_add(argv, strf("--proxy-pac-url=data:application/x-ns-proxy-autoconfig;base64,%s",
	                    devtools_encode(&script)));
}

static void
spawn(const char *program, const char *server_url, bool sandboxed)
{
	struct list argv = {0};
	int commands[2], answers[2];

	list_add(&argv, program);
	list_extend(&argv, flags);
	list_add(&argv, strf("--user-data-dir=%s/data", profile));
	allow_only(&argv, server_url);
	if (!sandboxed)
		list_add(&argv, "--no-sandbox");
	remover_pipe = start_remover();
	int log = file_open_log(strf("%s/stderr", profile));
	make_pipe(commands);
	make_pipe(answers);
	/* A relative TMPDIR keeps the path of Chromium's socket within the limit of about 100 bytes. */
	browser = proc_start(&(struct command){
	    .argv = argv.items,
	    .folder = profile,
	    .env = WORDS("TMPDIR=.", strf("XDG_CONFIG_HOME=%s", profile), strf("XDG_CACHE_HOME=%s", profile)),
	    .fds = {0, remover_pipe, log, commands[0], answers[1]},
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
	            chromium_describe_end(), *said ? ": " : "", text_shorten(said, 300));
}

static char *
start(const char *program, const char *server_url)
{
	bool sandboxed = geteuid() != 0;
	struct buf complaints = {0};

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

char *
chromium_start(const char *server_url)
{
	char *first_error = NULL;

	if (devtools_descriptor() >= 0)
		return NULL;
	chromium_stop();
	struct list programs = chromium_need();
	LIST_EACH (program, programs) {
		char *error = start(program, server_url);
		if (!error)
			return NULL;
		trace("%s", error);
		if (!first_error)
			first_error = error;
	}
	return first_error;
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
	/* The remover goes last, in case we are killed before the profile has gone. */
	proc_spare(&remover);
	proc_kill_descendants();
	file_remove(folder);
	proc_spare(NULL);
	if (remover.group > 0 && kill(remover.group, SIGKILL) == 0)
		waitpid(remover.group, NULL, 0);
	close(remover_pipe);
	free(folder);
}

char *
chromium_describe_end(void)
{
	bool ended = proc_wait(&browser, clock_now() + 0.25);
	char *ending = ended ? proc_describe_end(&browser) : copy_string("stopped answering");

	chromium_stop();
	return ending;
}
