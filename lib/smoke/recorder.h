/* Runs cases, and writes a file of them. */
#ifndef CT_SMOKE_RECORDER_H
#define CT_SMOKE_RECORDER_H

#include "base/file.h"
#include "judge/smoke.h"

struct recorder {
	const json *object_info;      /* of the guarded server; NULL if none boots */
	struct smoke_verdict verdict; /* on the lines so far */
	struct draft file;
	bool cache_is_spoilt;
};

/* unchecked is what the command line leaves out, or NULL. */
struct recorder recorder_open(const char *file, json *nodes, const char *unchecked);
/* Why a node is left alone. The record has no reason if it is not. */
struct node_record recorder_excuse(const struct recorder *recorder, const char *node);
/* Run it, and write nothing yet. */
struct case_outcome recorder_run(struct recorder *recorder, struct case_record *record);
/* Write a case that has been run, and forget what it saw. */
void recorder_add_case(struct recorder *recorder, struct case_record *record);
void recorder_add_node(struct recorder *recorder, struct node_record record);

#endif
