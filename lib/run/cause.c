#include "run/cause.h"

#include <string.h>

#include "base/filename.h"
#include "base/record.h"
#include "base/text.h"

/* One exception of a chain. The fields have the names of the keys in the witness's exceptions.py. */
struct raised {
	json *classes, *packs, *libraries, *callees, *words, *sources, *absent_paths;
	const char *message, *origin, *instruction, *error_name, *name, *holder, *card_fault;
	bool is_deliberate, is_literal, is_own, is_defined, is_set_elsewhere, holds_nothing, is_autocast,
	    is_about_weight;
};

/* clang-format off */
static const struct record_key keys[] = {
	KEY(raised, classes), KEY(raised, packs), KEY(raised, libraries), KEY(raised, callees), KEY(raised, words),
	KEY(raised, sources),
	KEY(raised, absent_paths), KEY(raised, message), KEY(raised, origin), KEY(raised, instruction),
	KEY(raised, error_name), KEY(raised, name), KEY(raised, holder), KEY(raised, is_deliberate),
	KEY(raised, is_literal), KEY(raised, is_own), KEY(raised, is_defined), KEY(raised, is_set_elsewhere),
	KEY(raised, holds_nothing), KEY(raised, is_autocast), KEY(raised, card_fault),
	KEY(raised, is_about_weight), {0},
};

static const char *const gpu_modules[] = {
	"torch.cuda", "torch.mps", "torch.xpu", "triton", "cupy", "pynvml", "pycuda", "tensorrt", "bitsandbytes",
	"flash_attn", "flash_attn_interface", "xformers", "sageattention", "sageattn3", "apex", "nvdiffrast", NULL,
};
static const char *const network_modules[] = {
	"socket", "ssl", "http.client", "urllib.request", "urllib3", "requests", "httpx", "httpcore",
	"aiohttp.client", "aiohttp.connector", "huggingface_hub", "gdown", NULL,
};
static const char *const desktop_modules[] = {
	"PIL.ImageGrab", "mss", "pyautogui", "pynput", "pyperclip", "Xlib", "tkinter", "glfw", "OpenGL", "moderngl",
	"sounddevice", "pyaudio", NULL,
};
static const char *const network_errors[] = {
	"ECONNREFUSED", "ECONNRESET", "ENETUNREACH", "EHOSTUNREACH", "EADDRNOTAVAIL", "ETIMEDOUT", NULL,
};
static const char *const gpu_words[] = {"cuda", "gpu", "gpus", "mps", "xpu", NULL};
/* clang-format on */

static struct raised
raised_at(const json *chain, size_t index)
{
	struct raised raised = {0};

	record_load(json_at(chain, index), keys, &raised);
	return raised;
}

static bool
is_a(const struct raised *raised, const char *class)
{
	return json_includes(raised->classes, class);
}

static bool
is_within(const char *module, const char *package)
{
	return starts_with(module, package) && strchr(".", module[strlen(package)]);
}

static bool
any_of(const json *strings, bool (*holds)(const char *, const char *), const char *const *words)
{
	JSON_EACH (string, strings)
		if (any_word(holds, json_as_string(string), words))
			return true;
	return false;
}

static bool
is_in_pack(const struct raised *raised, const char *pack)
{
	return json_includes(raised->packs, pack) || json_includes(raised->callees, pack);
}

static bool
is_missing_name(const struct raised *raised)
{
	if (!raised->is_literal || raised->is_set_elsewhere || is_a(raised, "UnboundLocalError"))
		return false;
	/* The attributes of these do not depend on the data, or on the model's family. */
	return is_a(raised, "NameError") || same(raised->holder, "module") || same(raised->holder, "core") ||
	       (same(raised->holder, "pack") && !raised->is_defined);
}

/* And not for want of something that it does not know, or in a stand-in's own code. */
static bool
is_refused_by_card(const struct raised *raised)
{
	return any_word(same, raised->card_fault, WORDS("devices", "dtypes")) &&
	       !same(raised->origin, "stand_in");
}

static bool
is_defect(const struct raised *raised, const struct circumstances *circumstances)
{
	const char *pack = circumstances->pack;

	if (raised->card_fault)
		return is_refused_by_card(raised);
	if (same(raised->holder, "network"))
		return false;
	if (raised->callees)
		return json_includes(raised->callees, pack) ||
		       (is_in_pack(raised, pack) && !json_includes(raised->callees, "stand_in"));
	/* ComfyUI could not take what the node returned. A kernel's error surfaces wherever it is awaited. */
	if (same(raised->origin, "executor") && !json_count(raised->libraries))
		return circumstances->in_own_node && !is_a(raised, "RuntimeError");
	if (!same(json_as_string(json_at(raised->packs, 0)), pack) || !same(raised->origin, "pack"))
		return false;
	if (is_a(raised, "ModuleNotFoundError"))
		return raised->is_literal &&
		       (raised->is_own ||
		        any_word(is_within, raised->name, WORDS("comfy", "comfy_extras", "comfy_api")));
	if (is_a(raised, "ImportError"))
		return same(raised->instruction, "IMPORT_FROM");
	return is_missing_name(raised) || is_a(raised, "BdbQuit") ||
	       (is_a(raised, "SyntaxError") && raised->is_own);
}

static bool
is_weights(const char *path)
{
	return file_kind_of(path) == FILE_MODEL || contains(path, "/ComfyUI/models/");
}

static bool
lacks_own_file(const struct raised *raised)
{
	return is_a(raised, "FileNotFoundError") && raised->is_own && raised->is_literal &&
	       !is_weights(raised->name) && !json_includes(raised->libraries, "subprocess");
}

static bool
need(struct cause *cause, enum need_kind kind, const char *name)
{
	cause->kind = CAUSE_NEED;
	cause->need = kind;
	cause->name = name ? copy_string(name) : NULL;
	return true;
}

/* Native code of torch has only its words to tell of a device, or of a kernel that the CPU lacks. */
static bool
asked_for_gpu(const struct raised *raised)
{
	if (is_a(raised, "RuntimeError") && !same(raised->instruction, "RAISE_VARARGS") &&
	    any_word(contains, raised->message,
	             WORDS("CUDA", "NVIDIA driver", "support for mps", "' backend", "implemented for 'Half",
	                   "implemented for 'BFloat16", "implemented for 'Float8", "mixed dtype (CPU)")))
		return true;
	/* Autocast chooses other types on the CPU, and none if it names CUDA. */
	if (raised->is_autocast &&
	    (json_includes(raised->words, "dtype") ||
	     (is_a(raised, "RuntimeError") && any_word(contains, raised->message, WORDS("dtype", " type")))))
		return true;
	return any_of(raised->libraries, is_within, gpu_modules) || any_of(raised->words, same, gpu_words) ||
	       ((raised->is_deliberate || is_a(raised, "IndexError")) &&
	        any_of(raised->sources, same, gpu_words));
}

static bool
find_missing_module(struct cause *cause, const struct raised *raised, bool was_caught, bool has_gpu)
{
	cause->is_of_pack = true;
	if (!has_gpu && any_word(is_within, raised->name, gpu_modules))
		return need(cause, NEED_GPU, raised->name);
	/* No Python package has a hyphen in the name that imports it. */
	if (contains(raised->name, "-") || is_within(raised->name, "custom_nodes"))
		return need(cause, NEED_SOFTWARE, strf("another pack, for %s", raised->name));
	need(cause, NEED_SOFTWARE, was_caught ? strf("the optional package %s", raised->name) : raised->name);
	cause->kind = was_caught ? CAUSE_NEED : CAUSE_UNDECLARED;
	return true;
}

static bool
find_need(struct cause *cause, const struct raised *raised, bool was_caught, bool has_gpu)
{
	bool is_misuse = is_a(raised, "TypeError") || is_a(raised, "AttributeError");

	if (is_a(raised, "TooMuchWork"))
		return need(cause, NEED_SOFTWARE, text_or(raised->message, "a newer ComfyUI"));
	if (is_a(raised, "ModuleNotFoundError") && raised->name &&
	    (raised->is_literal || json_count(raised->libraries) || was_caught))
		return find_missing_module(cause, raised, was_caught, has_gpu);
	if (!has_gpu && (raised->card_fault || asked_for_gpu(raised)))
		return need(cause, NEED_GPU, NULL);
	/* The system's loader tells of this in no other way. */
	if (contains(raised->message, ": cannot open shared object file"))
		return need(cause, NEED_SOFTWARE,
		            strf("the library %.*s", (int)strcspn(raised->message, ":"), raised->message));
	if (is_a(raised, "FileNotFoundError") && json_includes(raised->libraries, "subprocess"))
		return need(cause, NEED_SOFTWARE,
		            strf("the program %s", text_or(raised->name, "that it starts")));
	if (any_word(same, raised->error_name, network_errors) || is_a(raised, "gaierror") ||
	    is_a(raised, "LocalEntryNotFoundError") ||
	    (!is_misuse && any_of(raised->libraries, is_within, network_modules)))
		return need(cause, NEED_NETWORK, NULL);
	if (!is_misuse && any_of(raised->libraries, is_within, desktop_modules))
		return need(cause, NEED_SOFTWARE, "a display or a sound card");
	if (is_a(raised, "KeyError") && same(json_as_string(json_at(raised->libraries, 0)), "os"))
		return need(cause, NEED_SOFTWARE,
		            strf("the variable %s", text_or(raised->message, "that it reads")));
	if (!raised->is_set_elsewhere || same(raised->holder, "value"))
		return false;
	cause->is_of_pack = true;
	return need(cause, NEED_SOFTWARE,
	            strf("the code of the pack that sets %s", text_or(raised->name, "a name")));
}

static bool
find_weights(struct cause *cause, const struct raised *raised)
{
	if (raised->error_name && is_weights(raised->name))
		return need(cause, NEED_MODEL, file_name_in(raised->name));
	bool may_be_reading = raised->is_deliberate || json_count(raised->libraries) ||
	                      is_a(raised, "OSError") || is_a(raised, "RuntimeError");
	JSON_EACH (path, may_be_reading ? raised->absent_paths : NULL)
		if (is_weights(json_as_string(path)) && !contains(json_as_string(path), "/ComfyUI/output/"))
			return need(cause, NEED_MODEL, file_name_in(json_as_string(path)));
	return false;
}

static const char *
unreached_host(struct journal facts)
{
	JOURNAL_EACH (fact, facts)
		if (fact->kind == FACT_LACKED && same(fact->what, "connection"))
			return fact->target;
	return NULL;
}

/* A node may catch a failure, and raise another later. */
static bool
find_earlier_lack(struct cause *cause, const struct circumstances *circumstances, const struct raised *last)
{
	if (unreached_host(circumstances->facts))
		return need(cause, NEED_NETWORK, unreached_host(circumstances->facts));
	/* It gave up on the last. */
	for (size_t i = circumstances->facts.count; i-- > 0;) {
		const struct fact *fact = &circumstances->facts.facts[i];
		const char *name = text_or(fact->target, "");
		if (fact->kind != FACT_LACKED || !same(fact->node, circumstances->node_id))
			continue;
		if (!same(fact->what, "variable") && (last->is_deliberate || same(fact->what, "models")))
			return need(cause, NEED_MODEL, strf("a file in models/%s", name));
		if (same(fact->what, "variable") &&
		    (last->is_deliberate || same(last->instruction, "RAISE_VARARGS") ||
		     is_a(last, "TypeError")))
			return need(cause, NEED_SOFTWARE, strf("the variable %s", name));
	}
	return false;
}

static enum cause_topic
topic_of(const struct raised *raised)
{
	if (is_refused_by_card(raised))
		return same(raised->card_fault, "devices") ? TOPIC_DEVICES : TOPIC_DTYPES;
	if (same(raised->holder, "network"))
		return TOPIC_NETWORK;
	if (raised->callees)
		return TOPIC_CALL;
	if (is_a(raised, "UnboundLocalError"))
		return TOPIC_UNBOUND;
	if (is_a(raised, "ValueError") || is_a(raised, "SyntaxError") || is_a(raised, "OSError") ||
	    (raised->name && !raised->is_literal))
		return TOPIC_VALUE;
	if (is_a(raised, "TypeError") || same(raised->holder, "core") || same(raised->holder, "value"))
		return TOPIC_TYPE;
	if (is_a(raised, "KeyError"))
		return TOPIC_KEY;
	return any_of(raised->classes, same, WORDS("RuntimeError", "IndexError", "AssertionError"))
	           ? TOPIC_SHAPE
	           : TOPIC_OTHER;
}

static bool
ran_out_of_memory(const struct raised *raised)
{
	/* On the CPU, torch has no class for it. */
	return is_a(raised, "MemoryError") || is_a(raised, "OutOfMemoryError") ||
	       contains(raised->message, "DefaultCPUAllocator: ");
}

static bool
find_lack(struct cause *cause, const json *chain, const struct circumstances *circumstances)
{
	struct raised last = raised_at(chain, 0);

	for (size_t i = 0; i < json_count(chain); i++) {
		struct raised raised = raised_at(chain, i);
		if (!find_need(cause, &raised, last.is_deliberate && i > 0, circumstances->has_gpu))
			continue;
		return cause->need != NEED_NETWORK ||
		       need(cause, NEED_NETWORK, unreached_host(circumstances->facts));
	}
	for (size_t i = 0; i < json_count(chain); i++) {
		struct raised raised = raised_at(chain, i);
		if (find_weights(cause, &raised))
			return true;
	}
	return find_earlier_lack(cause, circumstances, &last);
}

struct cause
cause_of(const json *chain, struct circumstances circumstances)
{
	struct raised last = raised_at(chain, 0), root = last;
	struct cause cause = {CAUSE_ACCIDENT, .in_pack = is_in_pack(&last, circumstances.pack)};

	/* Python itself turns a StopIteration into another exception. */
	for (size_t i = 1; i < json_count(chain); i++) {
		struct raised earlier = raised_at(chain, i);
		if (!root.is_deliberate && !(is_a(&root, "RuntimeError") && is_a(&earlier, "StopIteration")))
			break;
		root = earlier;
		cause.in_pack |= is_in_pack(&root, circumstances.pack);
	}
	cause.topic = topic_of(&root);
	cause.is_own_line = same(root.origin, "pack") && !json_count(root.libraries);
	cause.is_about_nothing =
	    root.holds_nothing ||
	    any_of(root.classes, same, WORDS("IndexError", "ZeroDivisionError", "StopIteration"));
	cause.is_about_weight = root.is_about_weight;
	if (is_a(&root, "StandInUnfit"))
		cause.kind = CAUSE_UNFIT;
	else if (is_defect(&root, &circumstances))
		cause.kind = CAUSE_DEFECT;
	else if (ran_out_of_memory(&root))
		cause.kind = CAUSE_MEMORY;
	else if (find_lack(&cause, chain, &circumstances))
		return cause;
	else if (last.is_deliberate ? cause.topic != TOPIC_UNBOUND : same(last.origin, "stand_in"))
		cause.kind = CAUSE_REFUSAL;
	else
		cause.kind = lacks_own_file(&root) ? CAUSE_DEFECT : CAUSE_ACCIDENT;
	return cause;
}

const char *
cause_describe_need(struct cause cause)
{
	const char *detail = cause.name ? strf(" (%s)", cause.name) : "";

	if (cause.need == NEED_GPU)
		return strf("a GPU%s", detail);
	if (cause.need == NEED_NETWORK)
		return strf("the network or a service%s", detail);
	return cause.need == NEED_MODEL ? strf("weights of its own%s", detail) : cause.name;
}
