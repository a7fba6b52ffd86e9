/* The secrets that a server is given, or is not. */
#ifndef CT_SERVER_SECRETS_H
#define CT_SERVER_SECRETS_H

#include "base/mem.h"

/* Whether a pack gets any. */
bool server_secrets_exist(void);
/* A file of their masks for the witness, which writes into the run directory by itself. 0 without any. */
int server_secrets_open_masks(void);
/* Add what unsets each variable that holds one. */
void server_secrets_unset(struct list *env);
/* Until we exit: by hand, the programs that use this server may be run from a shell that lacks them. */
void server_secrets_share(void);

#endif
