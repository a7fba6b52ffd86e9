/* Logs and names from a pack. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "fuzz.h"
#include "judge/traceback.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *printable = text_printable((const char *)data, size);
	char *name = path_safe_name(copy_bytes((const char *)data, size));

	if (strpbrk(printable, "\x1b\r\a\b") ||
	    !same(printable, text_printable(printable, strlen(printable))))
		abort();
	if (strchr(name, '/') || *name == '.' || !*name)
		abort();
	traceback_blame(traceback_of_death(printable), "faults");
	traceback_last_exception(text_shorten(printable, size / 2));
	return 0;
}
