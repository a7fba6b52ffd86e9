#include "server/secrets.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/secret.h"
#include "base/text.h"
#include "run/private.h"
#include "run/rundir.h"

bool
server_secrets_exist(void)
{
	struct secrets secrets = secrets_known();

	for (size_t i = 0; i < secrets.count; i++)
		if (!secrets.items[i].withheld)
			return true;
	return false;
}

int
server_secrets_open_masks(void)
{
	struct secrets secrets = secrets_known();
	json *masks = json_new_object();

	for (size_t i = 0; i < secrets.count; i++)
		LIST_EACH (spelling, secrets.items[i].spellings)
			if (!secrets.items[i].withheld)
				json_set_string(masks, spelling, secrets.items[i].mask);
	if (!json_count(masks))
		return 0;
	const char *text = json_text(masks);
	return file_open_holding(rundir_workspace(), text, strlen(text));
}

static bool
holds_secret(const char *setting)
{
	struct secrets secrets = secrets_known();

	for (size_t i = 0; i < secrets.count; i++)
		if (contains(setting, secrets.items[i].value))
			return true;
	return false;
}

void
server_secrets_unset(struct list *env)
{
	extern char **environ;
	struct list settings = {0};

	list_extend(&settings, (const char *const *)environ);
	list_extend(&settings, env->items);
	LIST_EACH (setting, settings)
		if (holds_secret(setting))
			list_add(env, copy_bytes(setting, strcspn(setting, "=")));
}

static void
withdraw_secrets(void)
{
	private_save(PRIVATE_SERVER, NULL);
}

void
server_secrets_share(void)
{
	struct secrets secrets = secrets_known();
	json *shared = json_new_array();

	for (size_t i = 0; i < secrets.count; i++) {
		if (secrets.items[i].withheld)
			continue;
		json *secret = json_add(shared, json_new_object());
		json_set_string(secret, "name", secrets.items[i].name);
		json_set_string(secret, "value", secrets.items[i].value);
	}
	private_save(PRIVATE_SERVER, json_count(shared) ? shared : NULL);
	atexit(withdraw_secrets);
}
