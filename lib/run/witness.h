/* The witness, our pack inside the servers that we start: lib/share/server/ct_witness. */
#ifndef CT_RUN_WITNESS_H
#define CT_RUN_WITNESS_H

#define WITNESS_PACK "ct_witness"
#define WITNESS_BOOT_JOURNAL "boot"
#define WITNESS_LOGGED_JOURNAL "logged"
#define WITNESS_LIBRARIES_JOURNAL "libraries"

/* Copy it into custom_nodes, with empty journals. Returns the NAME=value that it needs. */
char *witness_install(const char *custom_nodes);
/* The file of facts about the boot, or about the prompt with this id. */
char *witness_journal(const char *name);
/* Where it writes the stacks of all threads on SIGURG. */
char *witness_stacks_file(void);

#endif
