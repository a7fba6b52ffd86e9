#include "run/witness.h"

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "run/rundir.h"

static void
copy_sources(const char *from, const char *to)
{
	struct list names = folder_names(from);

	LIST_EACH (name, names)
		if (ends_with(name, ".py") || ends_with(name, ".json"))
			file_copy(strf("%s/%s", from, name), strf("%s/%s", to, name));
		else if (!same(name, "__pycache__"))
			copy_sources(strf("%s/%s", from, name), strf("%s/%s", to, name));
}

char *
witness_install(const char *custom_nodes)
{
	const char *source = home_data("server/" WITNESS_PACK), *journals = live_path("witness");
	const char *pack = strf("%s/" WITNESS_PACK, custom_nodes);

	copy_sources(source, pack);
	folder_make(journals);
	file_remove(witness_journal(WITNESS_BOOT_JOURNAL));
	file_remove(witness_stacks_file());
	return strf("CT_WITNESS_DIR=%s", journals);
}

char *
witness_journal(const char *name)
{
	return live_path("witness/%s.ndjson", name);
}

char *
witness_stacks_file(void)
{
	return live_path("witness/stacks.txt");
}
