/* The ids of nodes in a loop, which grow with each round. */
#ifndef CT_GRAPH_NODE_ID_H
#define CT_GRAPH_NODE_ID_H

/* The id itself, or for a long one its start, length and checksum, as the witness writes it. */
const char *node_id_short(const char *id);

#endif
