/* ComfyUI's own validator, which the witness runs on a prompt without queuing it. */
#ifndef CT_SERVER_VALIDATOR_H
#define CT_SERVER_VALIDATOR_H

#include "base/json.h"

/* {error, outputs, node_errors, graph}, or what witness_query gives when there is no answer. */
json *validator_ask(const char *job, const char *prompt_text);

#endif
