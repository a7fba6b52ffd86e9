/* Finding a uv that has every option that we use, and the Pythons that it knows. */
#ifndef CT_INSTALL_UV_H
#define CT_INSTALL_UV_H

/* The one on PATH or, if that is too old, the one that `make setup` fetched. Otherwise the program ends. */
const char *uv_program(void);
/* An installed Python that meets a request in uv's terms, or NULL. */
const char *uv_find_python(const char *request);
/* That of --python, or else the one for the plan's request. NULL if uv would have to download it. */
const char *python_under_test(void);

#endif
