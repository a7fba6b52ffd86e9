#include "plan/config.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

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

bool
is_nearly_config_name(const char *name)
{
	struct buf letters = {0};
	struct list right = {0};

	for (const char *at = name; *at; at++)
		if (isalnum((unsigned char)*at))
			buf_printf(&letters, "%c", tolower((unsigned char)*at));
	const char *plain = buf_text(&letters);
	if (starts_with(plain, "comfytest") &&
	    any_word(same, plain + strlen("comfytest"),
	             WORDS("", "tomltxt", "tomltoml", "yaml", "yml", "json", "ini", "cfg")))
		return true;
	if (*plain != 'c' || !ends_with(plain, "ml"))
		return false;
	/* The names of other files compete, so that those are not taken for slips. */
	list_extend(&right, WORDS("comfytoml", "comfyuitoml", "comfyenvtoml", "comfyenvroottoml",
	                          "configtoml", "comfytesttoml"));
	return (ends_with(plain, "toml") || starts_with(plain, "comfytest")) &&
	       strlen(plain) <= strlen("comfyuiteststoml") &&
	       same(text_nearest(plain, &right), "comfytesttoml");
}
