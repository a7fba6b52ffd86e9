/* The kinds of value in comfy-test.toml: each reader checks one and stores it in its field. */
#ifndef CT_PLAN_SETTING_H
#define CT_PLAN_SETTING_H

#include "plan/config.h"

struct setting {
	struct config *config; /* takes the warnings and the error */
	const char *name;      /* "[test] levels" */
	json *value;
	void *field;
};

typedef void setting_reader(const struct setting *setting);

/* The comments give the type of the field. */
setting_reader setting_text;            /* const char * */
setting_reader setting_texts;           /* struct list, from a string or a list of them */
setting_reader setting_flag;            /* bool */
setting_reader setting_claim;           /* enum claim */
setting_reader setting_seconds;         /* double */
setting_reader setting_megabytes;       /* double */
setting_reader setting_height;          /* double */
setting_reader setting_levels;          /* level_set */
setting_reader setting_lanes;           /* lane_set */
setting_reader setting_rules;           /* struct list */
setting_reader setting_known_rules;     /* the same, whatever other keys say of them */
setting_reader setting_percent;         /* double */
setting_reader setting_test_paths;      /* struct list, also from true for "." */
setting_reader setting_selection;       /* struct selection */
setting_reader setting_coverage_inputs; /* json * */
setting_reader setting_smoke_inputs;    /* json * */

/* Record that the setting is wrong, unless an earlier one was. The text follows its name. */
void setting_refuse(const struct setting *setting, const char *format, ...) PRINTF(2, 3);
/* The remedy for a word that is not among the valid: the nearest of them, or else all. */
char *setting_suggest(const char *word, const struct list *valid);
/* The lane of this name, with a warning if that is an old spelling; or LANE_NONE. */
enum lane setting_lane(struct config *config, const char *name);

#endif
