#include "run/server_flags.h"

#include "base/file.h"
#include "base/text.h"
#include "run/plan.h"
#include "run/rundir.h"

/* What these turn off goes to the card past torch's tensors. */
#define NEED_A_DRIVER                                                                                        \
	WORDS("--disable-cuda-malloc", "--disable-dynamic-vram", "--disable-async-offload",                  \
	      "--disable-pinned-memory", "--disable-cuda-graphs", "--disable-xformers")

static bool
defines(const struct buf *source, const char *flag)
{
	return contains(buf_text(source), strf("\"%s\"", flag)) ||
	       contains(buf_text(source), strf("'%s'", flag));
}

/* A tree that defines its flags elsewhere is taken to have the usual ones. */
static bool
knows(const struct buf *source, const char *flag)
{
	return !defines(source, "--cpu") || defines(source, flag);
}

char *
server_database_folder(void)
{
	char *folder = tree_place_path("database");

	folder_make(folder);
	return folder;
}

struct list
server_flags(const char *comfyui, bool simulates_gpu)
{
	struct buf source = {0};
	struct list flags = {0};

	file_read(strf("%s/comfy/cli_args.py", comfyui), MIB, &source);
	if (knows(&source, "--disable-auto-launch"))
		list_add(&flags, "--disable-auto-launch");
	/* Where both exist, the second is the deprecated name of the first. */
	if (defines(&source, "--offline"))
		list_add(&flags, "--offline");
	else if (knows(&source, "--disable-api-nodes"))
		list_add(&flags, "--disable-api-nodes");
	/* The classic cache keeps one prompt's results, so a throwaway prompt empties it. */
	if (knows(&source, "--cache-classic"))
		list_add(&flags, "--cache-classic");
	/* In memory, the asset scanner and the worker would share one connection, and mix their transactions.
	 */
	if (knows(&source, "--database-url"))
		list_extend(&flags, WORDS("--database-url",
		                          strf("sqlite:///%s/comfyui.db", server_database_folder())));
	for (const char *const *flag = NEED_A_DRIVER; simulates_gpu && *flag; flag++)
		if (defines(&source, *flag))
			list_add(&flags, *flag);
	if (!plan()->cuda && !simulates_gpu)
		list_add(&flags, "--cpu");
	else if (plan()->cuda && plan()->novram)
		list_add(&flags, "--novram");
	buf_free(&source);
	return flags;
}
