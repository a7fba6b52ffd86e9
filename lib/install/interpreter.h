/* The Python that the pack is tested with, before there is an environment. */
#ifndef CT_INSTALL_INTERPRETER_H
#define CT_INSTALL_INTERPRETER_H

/*
 * An installed Python that meets a request in uv's terms, or NULL. uv's choice is kept until --fresh, as
 * environments are, since a version manager's shims make it a slow question.
 */
const char *interpreter_find(const char *request);
/* That of --python, or else the one for the plan's request. NULL if uv would have to download it. */
const char *interpreter_under_test(void);

#endif
