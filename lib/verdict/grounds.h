/* The grounds on which a workflow fails. */
#ifndef CT_GROUNDS_H
#define CT_GROUNDS_H

#include "verdict/trial.h"

/* Whether any holds. The first goes into the verdict, with its error and whose fault it is. */
bool grounds_find(struct trial *trial);

#endif
