/* The flags that ct starts ComfyUI with, apart from its address. */
#ifndef CT_RUN_SERVER_FLAGS_H
#define CT_RUN_SERVER_FLAGS_H

#include "base/mem.h"

/* For the plan's lane, and as far as the ComfyUI in this folder knows them. */
struct list server_flags(const char *comfyui, bool simulates_gpu);
/* Holds ComfyUI's own database. It lies beside the tree, whose files smoke puts back between cases. */
char *server_database_folder(void);

#endif
