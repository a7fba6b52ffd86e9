/* Finding a uv that has every option that we use. */
#ifndef CT_INSTALL_UV_H
#define CT_INSTALL_UV_H

/* The one on PATH or, if that is too old, the one that `make setup` fetched. Otherwise the program ends. */
const char *uv_program(void);

#endif
