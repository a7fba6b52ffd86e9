/* ComfyUI's event socket, through libwebsockets. A program has one. */
#ifndef CT_SERVER_SOCKET_H
#define CT_SERVER_SOCKET_H

#include "base/json.h"

enum socket_state {
	SOCKET_CLOSED,
	SOCKET_OPENING,
	SOCKET_LISTENING, /* the first frame has come, so the server knows our client id */
};

/* Begin to connect. on_event borrows each text frame, parsed; binary frames are dropped. */
void socket_open(const char *server, const char *client_id, void (*on_event)(json *event));
/* Handle traffic. Returns after a frame, a change of state, or at the deadline. */
void socket_serve(double deadline);
enum socket_state socket_state(void);
/* True once a frame was refused for passing JSON_MAX_BYTES. */
bool socket_overflowed(void);

#endif
