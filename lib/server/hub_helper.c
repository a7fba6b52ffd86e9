#include "server/hub_helper.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/proc.h"
#include "base/text.h"
#include "run/installation.h"
#include "run/plan.h"
#include "run/rundir.h"
#include "run/stand_in_files.h"
#include "run/witness.h"

static struct proc helper;
static int requests = -1;

static const char *
folder(void)
{
	return path_parent(witness_stacks_file());
}

struct pollfd
hub_helper_requests(void)
{
	if (requests < 0) {
		const char *fifo = strf("%s/hub.fifo", folder());
		folder_make(folder());
		unlink(fifo);
		/* Opened for writing too, so that it never reads as ended. */
		if (mkfifo(fifo, 0600) < 0 || (requests = open(fifo, O_RDWR | O_CLOEXEC)) < 0)
			die(EXIT_TOOL, "cannot make the FIFO %s:", fifo);
	}
	return (struct pollfd){.fd = helper.group ? -1 : requests, .events = POLLIN};
}

void
hub_helper_start(void)
{
	helper = proc_start(&(struct command){.argv = WORDS(installation_need()->python, "-I", "-B",
	                                                    home_data("tools/ask_hub.py"), hub_cache(),
	                                                    folder(), strf("%g", plan()->download_megabytes)),
	                                      .env = WORDS("HF_HUB_DISABLE_TELEMETRY=1"),
	                                      .fds = {requests}});
}

void
hub_helper_stop(void)
{
	proc_stop(&helper, 0);
}
