#include "install/torch.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "install/python.h"
#include "install/task.h"
#include "run/plan.h"
#include "run/rundir.h"

/* The newest torch that has a torchvision, without a suffix such as +cpu. */
static const char *
newest_torch(void)
{
	static const char pair[] = "torch\ntorchvision\n", pin[] = "torch==";
	const char *wishes = strf("%s/torch.in", rundir_workspace());
	struct list argv = uv_pip("compile", python_request());

	file_write(wishes, pair, strlen(pair));
	list_extend(&argv, WORDS("--no-header", "--no-annotate", wishes));
	const char *output = task_run((struct task){
	    .doing = "looking for the newest torch",
	    .command = {.argv = argv.items, .folder = "/"},
	    .fault = EXIT_USAGE,
	    .remedy = "choose another python_version or --torch-backend",
	});
	struct list lines = text_split(output, "\n");
	LIST_EACH (line, lines)
		if (starts_with(line, pin))
			return copy_bytes(line + strlen(pin), strcspn(line + strlen(pin), "+ "));
	die(EXIT_TOOL, "uv named no version of torch; set torch_version under [test]");
}

static bool
is_before(const char *version, long major, long minor)
{
	char *rest;
	long its_major = strtol(version, &rest, 10);

	return its_major != major ? its_major < major : strtol(rest + (*rest == '.'), NULL, 10) < minor;
}

/* From 2.11 on torchaudio names no torch, so a resolver offers it to older ones, where it does not import. */
static const char *
fitting_torchaudio(const char *torch)
{
	torch = copy_bytes(torch, strcspn(torch, "+"));
	if (!is_before(torch, 2, 11))
		return "torchaudio>=2.11";
	/* These were numbered apart from torch, and pin it themselves. */
	if (is_before(torch, 2, 1))
		return "torchaudio<2.1";
	return strf("torchaudio==%s", torch);
}

struct list
torch_requirements(void)
{
	const char *wish = json_string_or(json_get(plan(), "torch"), "version", "latest");
	struct list given = text_split(same(wish, "latest") ? newest_torch() : wish, "/ "), all = {0};

	if (given.count != 1 && given.count != 3)
		die(EXIT_USAGE,
		    "torch_version is \"%s\"; write X.Y.Z, latest, or torch/torchvision/torchaudio", wish);
	const char *torch = given.items[0];
	list_add(&all, strf("torch==%s", torch));
	list_add(&all, given.count == 3 ? strf("torchvision==%s", given.items[1]) : "torchvision");
	list_add(&all, given.count == 3 ? strf("torchaudio==%s", given.items[2]) : fitting_torchaudio(torch));
	/* Built against NumPy 1, without saying so. */
	if (is_before(torch, 2, 3))
		list_add(&all, "numpy<2");
	return all;
}
