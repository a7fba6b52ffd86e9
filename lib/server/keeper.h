/* The server's keeper: boots ComfyUI, notes its end, and is the only one to signal it. */
#ifndef CT_SERVER_KEEPER_H
#define CT_SERVER_KEEPER_H

#include "run/keeper.h"

/* For keeper_start. Takes "start" and "halt", and answers each when it is done. */
void keep_server(struct keeper *keeper);

#endif
