/* A question to the witness that runs code of the pack, and so may hang the server or kill it. */
#ifndef CT_SERVER_WITNESS_QUERY_H
#define CT_SERVER_WITNESS_QUERY_H

#include "base/json.h"

struct patience {
	double seconds;
	const char *setting; /* the config's key for it */
};

/*
 * The witness's answer, from a server that is revived first if need be. When there is none in
 * time, the server is halted and the result is {mishap: "crashed the server: ...", traceback}.
 */
json *witness_query(const char *route, const char *json_body, struct patience patience);

#endif
