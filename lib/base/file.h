/* Files and paths. What cannot be written ends the program with EXIT_TOOL. */
#ifndef CT_BASE_FILE_H
#define CT_BASE_FILE_H

#include <stdio.h>
#include <sys/types.h>

#include "base/msg.h"

bool file_exists(const char *path);
bool is_folder(const char *path);
/* 0 when there is no such file. */
off_t file_size(const char *path);

/* Append a whole file to into. False with errno set: EFBIG past the limit, EINVAL for a FIFO or device. */
bool file_read(const char *path, size_t limit, struct buf *into);
/* Append the bytes from start on, or the last limit of them. A missing file has none. */
void file_read_from(const char *path, off_t start, size_t limit, struct buf *into);

/* A file that appears under its name only once it is whole. Missing folders are made. */
struct draft {
	FILE *stream;
	char *path, *temporary;
	bool is_output; /* of a node, which may have put anything into it */
};

/* From now on, every draft for this folder goes through scrubber first, and is not published if that fails.
 */
void draft_scrub_within(const char *folder, bool (*scrubber)(const char *path, bool is_output));
struct draft draft_open(const char *path);
void draft_publish(struct draft *draft);
void draft_discard(struct draft *draft);
/* A draft, in one call. */
void file_write(const char *path, const void *bytes, size_t length);
/* Keeps the permission bits. */
void file_copy(const char *from, const char *to);
/* A descriptor that appends to the file, closed on exec. */
int file_open_log(const char *path);
/* The same for a new file that has no name, and can be read too. */
int file_open_nameless(const char *folder);
/* Such a file with these bytes, to be read from its start. */
int file_open_holding(const char *folder, const void *bytes, size_t length);
/* Retries short writes. False with errno set. */
bool write_all(int fd, const void *bytes, size_t length);

/* With its parents. */
void folder_make(const char *path);
/* The names in a folder, sorted; none when it cannot be read. */
struct list folder_names(const char *path);
/* Remove a file or a whole folder, following no link. A missing one is fine. */
void file_remove(const char *path);
/* What a symbolic link holds, or "" if it is none. */
char *link_target(const char *path);

/* The last component, within path. */
const char *path_base(const char *path);
char *path_parent(const char *path);
/* Absolute, with links resolved as far as the path exists. */
char *path_absolute(const char *path);
/* Whether ".." is one of its components. */
bool path_climbs(const char *path);
/* What follows "folder/" in path ("" for the folder itself), or NULL when it lies elsewhere. */
const char *path_within(const char *path, const char *folder);
/* A single safe component: separators, control characters, ":<>|*? and a leading dot become '_'. */
char *path_safe_name(const char *name);
/* Whether it is a single component that is safe here, if not for Windows or an upload. */
bool path_is_plain_name(const char *name);

#endif
