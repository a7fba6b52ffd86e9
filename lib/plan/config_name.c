#include "plan/config_name.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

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
