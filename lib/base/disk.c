#include "base/disk.h"

#include <errno.h>
#include <sys/statvfs.h>

#include "base/text.h"

#define NEARLY_FULL_BYTES (256.0 * MIB)
#define NEARLY_FULL_FILES 100

bool
disk_is_blamed(const char *text)
{
	return contains(text, "No space left on device") || contains(text, "Disk quota exceeded");
}

/* As Python and Rust write it. */
static bool
has_number(const char *text, int number)
{
	return contains(text, strf("[Errno %d]", number)) || contains(text, strf("(os error %d)", number));
}

bool
disk_error_is_genuine(const char *text)
{
	return disk_is_blamed(text) && (has_number(text, ENOSPC) || has_number(text, EDQUOT)) &&
	       !contains(text, "raise OSError(");
}

bool
disk_is_nearly_full(const char *path)
{
	struct statvfs disk;

	return statvfs(path, &disk) == 0 &&
	       ((double)disk.f_bavail * (double)disk.f_frsize < NEARLY_FULL_BYTES ||
	        (disk.f_files && disk.f_favail < NEARLY_FULL_FILES));
}
