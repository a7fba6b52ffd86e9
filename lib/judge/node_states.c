#include "judge/node_states.h"

#include <math.h>

#include "base/text.h"

static bool
in_state(const json *node, const char *state)
{
	return same(json_string(node, "state"), state);
}

static json *
enter(json *states, const char *id, const char *owner, const char *type, double moment)
{
	json *node = json_get(states, id);

	if (!node) {
		node = json_set(states, id, json_new_object());
		json_set_string(node, "id", id);
		json_set_string(node, "owner", owner ? owner : id);
		json_set_string(node, "type", type);
	}
	json_set_string(node, "state", "running");
	json_set_number(node, "entered", moment);
	return node;
}

static void
add_to(json *node, const char *counter, double amount)
{
	json_set_number(node, counter, json_number(node, counter) + amount);
}

static void
leave(json *node, const char *state, double moment)
{
	add_to(node, "seconds", moment - json_number(node, "entered"));
	json_set_string(node, "state", state);
}

/* ComfyUI runs identical nodes once. The second left no counts, and takes those of the first. */
static const char *
settle(json *node, const json *twin)
{
	if (json_has(node, "calls"))
		return node_was_blocked(node) ? "blocked" : "ran";
	if (twin) {
		json_carry(node, twin, "calls");
		json_carry(node, twin, "blocked");
		json_carry(node, twin, "returned");
		json_carry(node, twin, "container");
	}
	return "reused";
}

/* A lazy, async or expanding node is entered several times, and its counts come in parts. */
static void
witness_leave(json *node, const json *fact, const json *states)
{
	static const char *const counts[] = {"calls", "returned", "declared", "results", "container"};
	const char *result = json_string(fact, "result"), *state = "failed";

	for (size_t i = 0; i < COUNT(counts); i++)
		if (json_has(fact, counts[i]))
			json_carry(node, fact, counts[i]);
	add_to(node, "blocked", json_number(fact, "blocked"));
	if (same(result, "pending"))
		state = "waiting";
	else if (same(result, "success"))
		state = settle(node, json_get(states, json_string(fact, "twin")));
	leave(node, state, json_number(fact, "t"));
}

static void
follow_witness(const struct evidence *evidence, double moment, json *states)
{
	JSON_EACH (fact, evidence->witness) {
		const char *kind = json_string(fact, "fact"), *id = json_string(fact, "node");
		double when = json_number(fact, "t");
		if (!id || when > moment)
			continue;
		if (same(kind, "enter")) {
			json *node =
			    enter(states, id, json_string(fact, "owner"), json_string(fact, "type"), when);
			json_carry(node, fact, "links");
			json_carry(node, fact, "parent");
		} else if (same(kind, "leave") && json_has(states, id)) {
			witness_leave(json_get(states, id), fact, states);
		}
	}
}

/* The socket only tells when a node starts, so each is taken to end at the next one's start. */
static void
follow_socket(const struct evidence *evidence, double moment, json *states)
{
	json *current = NULL;

	JSON_EACH (event, evidence->events) {
		const char *type = json_string(event, "type");
		const json *data = json_get(event, "data");
		const char *id = json_string(data, "node"), *owner = json_string(data, "display_node");
		bool failure = same(type, "execution_error") || same(type, "execution_interrupted");
		double when = json_number(event, "t");
		if (when > moment || !(failure || same(type, "executing") || same(type, "execution_success")))
			continue;
		if (current)
			leave(current, failure ? "failed" : "ran", when);
		current = id ? enter(states, id, owner, evidence_node_type(evidence, id), when) : NULL;
	}
}

json *
node_states_until(const struct evidence *evidence, double moment)
{
	json *states = json_new_object();

	if (evidence_fact(evidence, "enter"))
		follow_witness(evidence, moment, states);
	else
		follow_socket(evidence, moment, states);
	return states;
}

json *
node_states_final(const struct evidence *evidence)
{
	return node_states_until(evidence, INFINITY);
}

json *
node_states_running(const json *states)
{
	json *waiting = NULL;

	JSON_EACH_KEY (id, node, states) {
		if (in_state(node, "running"))
			return node;
		/* An async node waits for its own work. Whoever waits for that node started earlier. */
		if (in_state(node, "waiting"))
			waiting = node;
	}
	return waiting;
}

bool
node_was_blocked(const json *node)
{
	return json_number(node, "blocked") > 0 && json_number(node, "blocked") >= json_number(node, "calls");
}

bool
node_returned_short(const json *node)
{
	return json_has(node, "returned") && json_number(node, "returned") < json_number(node, "declared");
}

/* An array with a member for each of several outputs does what a tuple would. */
bool
node_returned_bare(const json *node)
{
	double declared = json_number(node, "declared");

	return json_string(node, "container") && declared > 0 &&
	       (declared == 1 || json_number(node, "returned") != declared);
}
