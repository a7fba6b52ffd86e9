#include "plan/config.h"

level_set
config_levels(const struct config *config, enum lane lane)
{
	level_set asked = config->lanes[lane].levels ? config->lanes[lane].levels : config->levels;

	if (!asked)
		asked = LEVELS_WITH(by_default);
	return config->custom || config->pytest.count ? asked | LEVEL_BIT(LEVEL_CUSTOM) : asked;
}

bool
config_lists_levels(const struct config *config, enum lane lane)
{
	return config->lanes[lane].levels || config->levels;
}
