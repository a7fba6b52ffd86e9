#include "server/standby.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/plan.h"
#include "run/witness.h"

static struct proc standby;
static int word_pipe;

static bool
has_prestartup_script(const char *packs)
{
	struct list names = folder_names(packs);

	LIST_EACH (name, names)
		if (!same(name, WITNESS_PACK) && file_exists(strf("%s/%s/prestartup_script.py", packs, name)))
			return true;
	return false;
}

pid_t
standby_prepare(const struct command *server, const struct installation *install)
{
	const char *libraries = witness_journal(WITNESS_LIBRARIES_JOURNAL);
	struct command command = *server;
	int ends[2];

	/* A prestartup script, and ComfyUI's set-up of CUDA's allocator, must come before torch is imported.
	 */
	if (standby.group || !file_exists(libraries) || plan()->cuda ||
	    has_prestartup_script(install->custom_nodes_dir))
		return standby.pid;
	make_pipe(ends);
	command.argv = WORDS(server->argv[0], home_data("server/standby.py"), libraries);
	command.fds[STDIN_FILENO] = ends[0];
	standby = proc_start(&command);
	close(ends[0]);
	word_pipe = ends[1];
	proc_spare(&standby);
	return standby.pid;
}

static void
let_go(void)
{
	close(word_pipe);
	proc_spare(NULL);
	standby = (struct proc){0};
}

bool
standby_take_over(const struct command *server, struct proc *process)
{
	struct list arguments = {0};

	if (!standby.group)
		return false;
	list_extend(&arguments, server->argv + 1);
	const char *word = strf("%s\n", json_text(json_new_strings(&arguments)));
	signal(SIGPIPE, SIG_IGN);
	if (proc_wait(&standby, 0) || !write_all(word_pipe, word, strlen(word))) {
		standby_dismiss();
		return false;
	}
	*process = standby;
	let_go();
	return true;
}

void
standby_dismiss(void)
{
	if (!standby.group)
		return;
	proc_stop(&standby, 0);
	let_go();
}
