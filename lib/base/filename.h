/* Telling a file's name from other dotted words, such as "torch.float16". */
#ifndef CT_BASE_FILENAME_H
#define CT_BASE_FILENAME_H

#include <stdbool.h>

enum file_kind {
	FILE_NONE,
	FILE_MODEL,
	FILE_PICTURE,
	FILE_VIDEO,
	FILE_SOUND,
	FILE_OTHER,
};

/* What a widget's value names, going by its extension. These take NULL. */
enum file_kind file_kind_of(const char *value);
bool names_a_file(const char *value);
/* The file's own name: without folders, whichever way the slashes lean, and without " [input]". */
char *file_name_in(const char *value);

#endif
