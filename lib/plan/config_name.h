/* Telling a file that was meant as the config. */
#ifndef CT_PLAN_CONFIG_NAME_H
#define CT_PLAN_CONFIG_NAME_H

#include <stdbool.h>

/* Another case or punctuation, a slip of the finger, or another ending. */
bool is_nearly_config_name(const char *name);

#endif
