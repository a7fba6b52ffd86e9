/* Why an exception was raised, from the witness's facts about it. adr/0010 has the reasons. */
#ifndef CT_RUN_CAUSE_H
#define CT_RUN_CAUSE_H

#include "run/journal.h"
#include "run/need.h"

enum cause_kind {
	CAUSE_ACCIDENT, /* other data might have avoided it */
	CAUSE_REFUSAL,  /* a raise or an assert, of the pack's, of ComfyUI's or of a stand-in */
	CAUSE_NEED,
	CAUSE_UNDECLARED, /* a package, which the pack imports without a word of its own */
	CAUSE_MEMORY,
	CAUSE_DEFECT, /* no data could have avoided it */
	CAUSE_UNFIT,  /* a stand-in does not fit this ComfyUI */
};

/* What an accident or a defect was about. */
enum cause_topic {
	TOPIC_OTHER,
	TOPIC_UNBOUND, /* a local variable */
	TOPIC_CALL,    /* that does not fit the function */
	TOPIC_NETWORK, /* a part or a parameter that the model's network lacks */
	TOPIC_TYPE,    /* of a value, which lacks an attribute or an operation */
	TOPIC_VALUE,   /* that was refused: a text that did not parse, or gave a name that is not there */
	TOPIC_KEY,
	TOPIC_SHAPE,   /* or another thing that torch refuses */
	TOPIC_DEVICES, /* this and the next are what the simulated GPU refuses */
	TOPIC_DTYPES,
};

struct cause {
	enum cause_kind kind;
	enum cause_topic topic;
	enum need_kind need;
	const char *name; /* of the need, or NULL; of the undeclared package */
	bool in_pack;     /* its code was running, or was being called */
	bool is_of_pack;  /* the need is one that its users have too after an install, such as a package */
	bool is_own_line; /* it came from a line of the pack, and from nothing that the line called */
	bool is_about_nothing; /* something was empty, None or 0 */
	bool is_about_weight;  /* a parameter was among the tensors that the simulated GPU refused */
};

struct circumstances {
	const char *pack;
	bool has_gpu;
	bool in_own_node;     /* ComfyUI was running a node of the pack */
	const char *node_id;  /* that node */
	struct journal facts; /* of the prompt */
};

/* chain is the witness's array of the exception and those that led to it. */
struct cause cause_of(const json *chain, struct circumstances circumstances);
/* "a GPU", "the network (example.org)" */
const char *cause_describe_need(struct cause cause);

#endif
