#include "server/standby.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/home.h"
#include "base/json.h"
#include "base/text.h"
#include "base/wake.h"
#include "run/remembered.h"
#include "run/rundir.h"
#include "run/witness.h"

static struct proc standby;
static int word_pipe;

static char *
question(const json *install)
{
	return strf("libraries %s %s %s", json_string_or(install, "comfyui_commit", ""),
	            json_string_or(install, "python_version", ""), json_text(json_get(install, "packages")));
}

void
standby_learn_libraries(const json *install)
{
	struct buf journal = {0};

	if (remembered_load(question(install)) ||
	    !file_read(witness_journal(WITNESS_LIBRARIES_JOURNAL), JSON_MAX_BYTES, &journal))
		return;
	json *modules = json_get(json_at(json_parse_lines(buf_text(&journal), journal.length), 0), "modules");
	if (modules)
		remembered_save(question(install), modules);
}

pid_t
standby_prepare(const struct command *server, const json *install)
{
	if (standby.group)
		return standby.pid;
	json *modules = remembered_load(question(install));
	const char *libraries = strf("%s/libraries.json", rundir_workspace());
	struct command command = *server;
	int ends[2];

	if (!modules)
		return 0;
	json_save(libraries, modules);
	json_free(modules);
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
