/* The DevTools transport, and what the keeper decides without a browser. */
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "base/wake.h"
#include "browser/console.h"
#include "browser/devtools.h"
#include "browser/intercept.h"
#include "browser/page_time.h"
#include "server/proxy.h"
#include "tap.h"

static void
listen_to_console(const char *session, const char *method, json *params)
{
	(void)session;
	console_hear(method, params);
}

static enum devtools_outcome
call(json **result)
{
	return devtools_call(NULL, "Any.method", NULL, clock_now() + 0.05, result);
}

static void
test_transport(void)
{
	static const char first[] =
	    "{\"method\":\"Log.entryAdded\",\"params\":{\"entry\":{\"level\":\"error\","
	    "\"text\":\"404\",\"url\":\"u\"}}}\0{\"id\":1,\"res";
	static const char second[] = "ult\":{\"n\":1}}\0not JSON\0{\"id\":2,\"result\":{\"n\":2}}";
	static const char third[] = "{\"id\":3,\"error\":{}}";
	int commands[2], answers[2];
	struct buf log = {0};
	json *result;

	make_pipe(commands);
	make_pipe(answers);
	devtools_connect(commands[1], answers[0]);
	devtools_on_event(listen_to_console);
	write_all(answers[1], first, sizeof(first) - 1);
	ok(call(NULL) == DEVTOOLS_SILENT, "half an answer is silence");
	console_format(&log, console_take());
	is(log.data, "[error] 404 (u)\n", "an event before it was delivered");
	write_all(answers[1], second, sizeof(second));
	ok(call(&result) == DEVTOOLS_ANSWERED && json_number(result, "n") == 2,
	   "a late answer is not taken for the next call's");
	write_all(answers[1], third, sizeof(third));
	ok(call(NULL) == DEVTOOLS_FAILED, "an error is a failure");
	close(answers[1]);
	ok(call(NULL) == DEVTOOLS_CLOSED && devtools_descriptor() < 0, "a closed pipe is noticed");
}

static bool
base64_round_trips(void)
{
	struct buf bytes = {0};

	for (unsigned length = 0; length < 300; length++) {
		struct buf back = devtools_decode(devtools_encode(&bytes));
		if (back.length != bytes.length || memcmp(back.data, buf_text(&bytes), bytes.length) != 0)
			return false;
		buf_add(&bytes, &(unsigned char){length % 5 ? (unsigned char)(length * 37) : 0}, 1);
	}
	return true;
}

static void
test_saved_outputs(void)
{
	intercept_serve(devtools_params(
	    "[{\"text\":\"no file\"},"
	    "{\"filename\":\"a.png\",\"subfolder\":\"\",\"type\":\"temp\",\"path\":\"temporary\"},"
	    "{\"filename\":\"a.png\",\"subfolder\":\"\",\"type\":\"output\",\"path\":\"kept\"},"
	    "{\"filename\":\"a+b &.png\",\"subfolder\":\"ü/x\",\"type\":\"output\",\"path\":\"odd\"}]"));
	is(intercept_saved_path("http://h/api/view?type=temp&subfolder=&filename=a.png&rand=1"), "temporary",
	   "an output is found by its name, folder and type");
	is(intercept_saved_path("http://h/view?filename=a.png"), "kept", "the server's defaults apply");
	is(intercept_saved_path("http://h/view?filename=a%2Bb+%26.png&subfolder=%C3%BC%2Fx"), "odd",
	   "the query is decoded");
	is(intercept_saved_path("http://h/view?filename=a.png&type=input"), NULL, "an input is the server's");
	is(intercept_saved_path("http://h/view?filename=../plan.json"), NULL, "and so is any other name");
}

static void
test_console_limit(void)
{
	json *event = devtools_params("{\"type\":\"log\",\"args\":[{\"value\":\"again\"}]}");

	for (int i = 0; i < 5000; i++)
		console_hear("Runtime.consoleAPICalled", event);
	json *entries = console_take();
	ok(json_count(entries) == 1001 && contains(json_string(json_at(entries, 1000), "text"), "left out"),
	   "a flood on the console is cut off, and says so");
}

static json *
metrics(int clock, int in_tasks, int computing)
{
	return devtools_params(strf("{\"metrics\":[{\"name\":\"Timestamp\",\"value\":%d},"
	                            "{\"name\":\"TaskDuration\",\"value\":%d},"
	                            "{\"name\":\"ThreadTime\",\"value\":%d}]}",
	                            clock, in_tasks, computing));
}

static void
test_page_time(void)
{
	const json *start = metrics(100, 5, 4);

	ok(page_time_between(start, metrics(108, 13, 12)) == 8, "a page's time runs while it computes");
	ok(page_time_between(start, metrics(108, 5, 4)) == 8, "and while it idles");
	ok(page_time_between(start, metrics(108, 13, 6)) == 2, "but not while it waits for a processor");
	ok(page_time_between(start, metrics(108, 1, 1)) == 0, "a new process has spent nothing");
}

static void
test_addresses(void)
{
	is(address_parse("http://localhost:8188/a@b").host, "localhost", "the host ends at the port");
	is(address_parse("https://me:secret@gpu.example/comfy").host, "gpu.example",
	   "it follows the credentials");
	is(address_parse("http://[::1]:8188").host, "::1", "an IPv6 address loses its brackets");
}

static void
test_proxies(void)
{
	setenv("http_proxy", "me:a%40b@plain.example", 1);
	setenv("https_proxy", "http://secure.example:3128", 1);
	setenv("no_proxy", ".lab.example, 10.0.0.0/9,fd00::/8", 1);
	struct address proxy = proxy_for("http://gpu.example");
	is(strf("%s %s %s", proxy.scheme, address_authority(&proxy), proxy.password),
	   "http plain.example:1080 a@b", "a proxy has curl's defaults");
	is(proxy_for("https://gpu.example").host, "secure.example", "the server's scheme chooses it");
	for (const char *const *host = WORDS("localhost", "127.0.0.1", "[::1]", "lab.example",
	                                     "a.LAB.example", "10.127.0.1", "[fd12::1]");
	     *host; host++)
		ok(!proxy_for(strf("http://%s:8188", *host)).url, strf("%s is reached directly", *host));
	for (const char *const *host = WORDS("slab.example", "10.128.0.1"); *host; host++)
		ok(proxy_for(strf("http://%s:8188", *host)).url != NULL, strf("%s is not", *host));
}

int
main(void)
{
	test_transport();
	ok(base64_round_trips(), "bytes of any length survive base64");
	test_saved_outputs();
	test_console_limit();
	test_page_time();
	test_addresses();
	test_proxies();
	return tap_done();
}
