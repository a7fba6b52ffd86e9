/* The config's lists of workflows, resolved to files. */
#ifndef CT_PLAN_SELECTIONS_H
#define CT_PLAN_SELECTIONS_H

#include "plan/catalog.h"
#include "plan/request.h"

struct selections {
	struct selection own;      /* the lane's */
	struct selection all[3];   /* of each accelerator */
	struct selection borrowed; /* the CUDA lane's, where a CPU lane tries them on stand-ins */
	struct list excluded;      /* on every lane */
};

/* Every list is checked on every lane, so that a config is right or wrong wherever it is read. */
struct selections selections_resolve(const struct request *request, struct catalog *catalog,
                                     struct list *warnings);
bool selection_has(const struct selection *selection, const char *file);
/* One that is for another accelerator is still validated, and so are all where no list names any. */
bool selections_exclude(const struct selections *selections, const char *file);
/* Whether a list has it, and not just as one of all. */
bool selections_list(const struct selections *selections, const char *file);
/* Equal for two files that the config has on the same lanes; 0 for one that it excludes from all. */
unsigned selections_lanes(const struct selections *selections, const char *file);
/* Whether the config lists workflows, and nowhere asks for all. */
bool selections_are_lists(const struct selections *selections);

#endif
