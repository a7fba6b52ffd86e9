#include "base/cli.h"

#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/home.h"
#include "base/text.h"

/* What getopt_long returns for options that have no letter. */
enum {
	HELP = 256,
	VERSION,
	FIRST_OPTION
};

const char *
environment(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

static _Noreturn void
print_help(const struct cli *cli)
{
	printf("usage: %s [options]%s%s\n%s\n\n", cli->name, *cli->operands ? " " : "", cli->operands,
	       cli->summary);
	for (const struct cli_option *option = cli->options; option->help; option++) {
		struct buf form = {0};
		if (option->letter)
			buf_printf(&form, "-%c%s", option->letter, option->name ? ", " : "");
		if (option->name)
			buf_printf(&form, "--%s", option->name);
		if (option->argument)
			buf_printf(&form, " %s", option->argument);
		printf("  %-24s %s", buf_text(&form), option->help);
		if (option->environment)
			printf(" [%s]", option->environment);
		putchar('\n');
	}
	printf("  %-24s %s\n\nSee %s(1) and ct(7).\n", "--help, --version", "show this text, or the version",
	       cli->name);
	exit(EXIT_PASSED);
}

static _Noreturn void
refuse_option(const struct cli *cli, const char *word)
{
	struct list known = {0};

	if (!starts_with(word, "--"))
		die(EXIT_USAGE, "unknown option -%c; see %s --help", optopt, cli->name);
	for (const struct cli_option *option = cli->options; option->help; option++)
		if (option->name)
			list_add(&known, option->name);
	const char *nearest = text_nearest(word + 2, &known);
	if (nearest)
		die(EXIT_USAGE, "unknown option %s; did you mean --%s?", word, nearest);
	die(EXIT_USAGE, "unknown option %s; see %s --help", word, cli->name);
}

static void
store(const struct cli_option *option, const char *argument)
{
	if (option->flag)
		*option->flag = true;
	else if (!*argument)
		die(EXIT_USAGE, "the %s of an option cannot be empty", option->argument);
	else if (option->values)
		list_add(option->values, argument);
	else
		*option->value = argument;
}

/* Results go to files, so a reader that has left stops no work; and no file may take a stream's place. */
static void
tolerate_closed_streams(void)
{
	signal(SIGPIPE, SIG_IGN);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
}

struct list
cli_parse(const struct cli *cli, int argc, char **argv)
{
	size_t count = 0, named = 2;
	struct buf letters = {0};
	struct list operands = {0};

	program_name = cli->name;
	tolerate_closed_streams();
	home_locate(argv[0]);
	while (cli->options[count].help)
		count++;
	struct option *names = allocate((count + 3) * sizeof(*names));
	names[0] = (struct option){"help", no_argument, NULL, HELP};
	names[1] = (struct option){"version", no_argument, NULL, VERSION};
	/* '-' hands over operands in place, so options may follow them on every system. */
	buf_printf(&letters, "-:h");
	for (size_t i = 0; i < count; i++) {
		const struct cli_option *option = &cli->options[i];
		if (option->letter)
			buf_printf(&letters, "%c%s", option->letter, option->flag ? "" : ":");
		if (option->name)
			names[named++] =
			    (struct option){option->name, !option->flag, NULL, FIRST_OPTION + (int)i};
		if (option->environment && environment(option->environment))
			*option->value = environment(option->environment);
	}
	for (int found; (found = getopt_long(argc, argv, letters.data, names, NULL)) != -1;) {
		if (found == 1)
			list_add(&operands, optarg);
		if (found == HELP || found == 'h')
			print_help(cli);
		if (found == VERSION) {
			say("%s %s", cli->name, CT_VERSION);
			exit(EXIT_PASSED);
		}
		if (found == ':')
			die(EXIT_USAGE, "%s needs a value; see %s --help", argv[optind - 1], cli->name);
		if (found == '?')
			refuse_option(cli, argv[optind - 1]);
		for (size_t i = 0; i < count; i++)
			if (found == FIRST_OPTION + (int)i || found == cli->options[i].letter)
				store(&cli->options[i], optarg);
	}
	list_extend(&operands, (const char *const *)argv + optind);
	if (operands.count < cli->min_operands || operands.count > cli->max_operands)
		die(EXIT_USAGE, "usage: %s [options] %s", cli->name, cli->operands);
	return operands;
}
