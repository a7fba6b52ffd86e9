/* Gathering what a booted server, its log and the witness say about the pack's nodes. */
#ifndef CT_SERVER_REGISTERED_NODES_H
#define CT_SERVER_REGISTERED_NODES_H

#include "judge/registration.h"
#include "run/installation.h"
#include "server/server.h"

/* The server may have failed to boot. Saves object_info.json where there is one. */
struct registration registered_nodes_fetch(const struct server *server, const struct installation *install);

#endif
