/* The pack's nodes: as they registered if that is known, else as its source declares them. */
#ifndef CT_COVER_PACK_NODES_H
#define CT_COVER_PACK_NODES_H

#include "base/json.h"

/* A place is {file, line}. */
struct pack_nodes {
	/* {name: {input, condition}}: input as in /object_info, or null; the place that decides, or null. */
	json *nodes;
	const json *gap; /* a place that may add nodes which are not listed, or NULL */
	bool registered;
};

struct pack_nodes pack_nodes_read(void);

#endif
