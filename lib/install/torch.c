#include "install/torch.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/version.h"
#include "install/python.h"
#include "run/plan.h"

/* From 2.11 on torchaudio names no torch, so a resolver offers it to older ones, where it does not import. */
static const char *
torchaudio_for(const char *torch)
{
	torch = copy_bytes(torch, strcspn(torch, "+"));
	if (version_compare(torch, "2.11") >= 0)
		return "torchaudio>=2.11";
	/* These were numbered apart from torch, and pin it themselves. */
	if (version_compare(torch, "2.1") < 0)
		return "torchaudio<2.1";
	return strf("torchaudio==%s", torch);
}

static bool
requires_torchaudio(const char *requirements)
{
	struct list lines = text_split(requirements, "\r\n");

	LIST_EACH (line, lines) {
		struct list words = text_split(line, " \t<>=!~;[@#");
		if (*text_trim(line) != '#' && words.count && strcasecmp(words.items[0], "torchaudio") == 0)
			return true;
	}
	return false;
}

struct torch
torch_choose(const char *comfyui_requirements)
{
	const char *wish = plan()->torch_version ? plan()->torch_version : "latest";

	if (same(wish, "latest"))
		wish = uv_newest(WORDS("torch", "torchvision"), plan_python_request(),
		                 "choose another python_version or --torch-backend");
	struct list given = text_split(wish, "/ ");
	if (given.count != 1 && given.count != 3)
		die(EXIT_USAGE,
		    "torch_version is \"%s\"; write X.Y.Z, latest, or torch/torchvision/torchaudio", wish);
	const char *version = given.items[0];
	struct torch torch = {
	    .audio = given.count == 3 ? strf("torchaudio==%s", given.items[2]) : torchaudio_for(version),
	    .has_audio = requires_torchaudio(comfyui_requirements),
	};
	list_add(&torch.requirements, strf("torch==%s", version));
	list_add(&torch.requirements,
	         given.count == 3 ? strf("torchvision==%s", given.items[1]) : "torchvision");
	if (torch.has_audio)
		list_add(&torch.requirements, torch.audio);
	/* Built against NumPy 1, without saying so. */
	if (version_compare(version, "2.3") < 0)
		list_add(&torch.requirements, "numpy<2");
	return torch;
}
