#include "comfy/witness.h"

#include "base/file.h"
#include "base/home.h"
#include "base/text.h"
#include "run/rundir.h"

char *
witness_install(const char *custom_nodes)
{
	const char *source = home_data("py/" WITNESS_PACK), *journals = live_path("witness");
	struct list files = folder_names(source);

	LIST_EACH (file, files)
		if (ends_with(file, ".py"))
			file_copy(strf("%s/%s", source, file),
			          strf("%s/" WITNESS_PACK "/%s", custom_nodes, file));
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
