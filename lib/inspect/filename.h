/* Telling a file's name from other dotted words, such as "torch.float16". */
#ifndef CT_FILENAME_H
#define CT_FILENAME_H

#include <stdbool.h>

/* Whether a widget's value ends in the extension of a model, a medium or data. Takes NULL. */
bool names_a_file(const char *value);

#endif
