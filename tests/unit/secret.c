/* Which values are secret, and how they are masked. All of them are made up. */
#include <stdlib.h>

#include "base/file.h"
#include "base/mask.h"
#include "base/scrub.h"
#include "base/text.h"
#include "tap.h"

#define TOKEN "hf_madeup0123456789"
#define MASK "[hidden-HF_TOKEN]"

extern char **environ;

static bool
hides(const char *name, const char *value)
{
	size_t before = secrets_known().count;

	secret_add_variable(name, value);
	return secrets_known().count > before;
}

static void
test_choice(void)
{
	static const char *const ordinary[][2] = {
	    {"TOKENIZERS_PARALLELISM", "false"},
	    {"KEY", "1"},
	    {"MY_API_KEY", "MY_API_KEY"},
	    {"USE_AUTH", "disabled"},
	    {"SSH_AUTH_SOCK", "@agent.1234567"},
	    {"GOOGLE_APPLICATION_CREDENTIALS", "/dev/account-7.json"},
	    {"POSTGRES_PASSWORD", "postgres"},
	    {"MAX_TOKENS", "100000000"},
	    {"SORT_KEY", "execution_light"},
	    {"KEYBOARD", "pc105-layout-2"},
	    {"GIT_REMOTE", "ssh://git@host.example/a@b"},
	    {"BUILD_KEY", "my-pack-2026"},
	};
	static const char *const secret[][2] = {
	    {"FAL_KEY", "a1b2c3d4-1"},
	    {"db_password", "correct horse"},
	    {"OPENAI_API_KEY_2", "my-other-key"},
	    {"AWS_SECRET_ACCESS_KEY", "/madeup/+AbCd12"},
	};

	secret_exempt("/packs/my-pack-2026");
	for (size_t i = 0; i < COUNT(ordinary); i++)
		ok(!hides(ordinary[i][0], ordinary[i][1]), strf("this %s is no secret", ordinary[i][0]));
	for (size_t i = 0; i < COUNT(secret); i++)
		ok(hides(secret[i][0], secret[i][1]), strf("this %s is one", secret[i][0]));
}

static void
test_text(void)
{
	secret_add_variable("ODD_SECRET", "a\"b'\xc3\xa9/ 9\\");
	is(mask_string("a\\\"b'\\u00e9/ 9\\\\|a\"b\\'\xc3\xa9/ 9\\\\|a%22b%27%C3%A9%2F+9%5C"),
	   "[hidden-ODD_SECRET]|[hidden-ODD_SECRET]|[hidden-ODD_SECRET]", "as JSON, as repr and in a URL");
	secret_add_variable("https_proxy", "http://me:p%40ss-1234@proxy.example http://you:pw@proxy.example");
	is(mask_string("p@ss-1234 pw http://you:pw@proxy.example"),
	   "[hidden-https_proxy-2] pw http://[hidden-https_proxy-3]proxy.example",
	   "a URL's password; a short one only in its place");
	secret_add_variable("SIGNING_KEY", "-----BEGIN-----\nMADEUP0123456789madeup\n-----END-----\n");
	is(mask_string("> MADEUP0123456789madeup"), "> [hidden-SIGNING_KEY-2]", "a line of a key");
	is(text_shorten("is " TOKEN, 15), "is [hidden-HF_T [...]", "a text is masked before it is cut");
}

static char *
document(const char *text)
{
	struct buf masked = {0};

	buf_printf(&masked, "%s", text);
	mask_document(&masked);
	return masked.data;
}

static void
test_documents(void)
{
	is(document("{\"" TOKEN "\": [18446744073709552000, NaN, \"\\n" TOKEN "\"]}"),
	   "{\"" MASK "\": [18446744073709552000, NaN, \"\\n" MASK "\"]}",
	   "JSON changes in its strings alone");
	secret_add_variable("A_SECRET", "nearly-1234");
	is(document("[\"\\nearly-1234\"]"), "[\"\\nearly-1234\"]", "an escape is not cut in two");
	secret_add_variable("PIN_SECRET", "908070605040302");
	is(document("[908070605040302]"), "[111111111111111]", "a number stays a number");
	is(document("[info] " TOKEN), "[info] " MASK, "what only begins like JSON is text");
}

static void
test_stream(void)
{
	struct buf held = {0}, out = {0};

	for (const char *at = "h " TOKEN " ok\n"; *at; at++)
		mask_stream(&held, at, 1, &out);
	is(out.data, "h " MASK " ok\n", "a byte at a time, and a whole line does not wait");
	mask_stream(&held, TOKEN, strlen(TOKEN) - 1, &out);
	mask_stream_end(&held, &out);
	mask_stream(&held, "hf", 2, &out);
	mask_stream_end(&held, &out);
	is(out.data, "h " MASK " ok\n" MASK "hf", "a stream that breaks off keeps only a harmless end");
}

static void
test_binary(void)
{
	static const char before[] = "RIFF\0" TOKEN "\0end", after[] = "RIFF\0xxxxxxxxxxxxxxxxxxx\0end";
	char path[] = "/tmp/ct-secret.XXXXXX";
	struct buf scrubbed = {0};

	fclose(fdopen(mkstemp(path), "w"));
	file_write(path, before, sizeof(before));
	ok(scrub_file(path, true) && file_read(path, KIB, &scrubbed) && scrubbed.length == sizeof(after) &&
	       !memcmp(scrubbed.data, after, sizeof(after)),
	   "a binary file keeps its offsets");
	file_remove(path);
}

int
main(void)
{
	static char *only[] = {"HF_TOKEN=" TOKEN "\n", NULL};

	environ = only;
	test_choice();
	test_text();
	test_documents();
	test_stream();
	test_binary();
	return tap_done();
}
