#include "base/program.h"

const char *program_name = "ct";
