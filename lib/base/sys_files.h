/* Cloned files and private mounts, which POSIX lacks. Only Linux has the mounts; elsewhere they fail. */
#ifndef CT_BASE_SYS_FILES_H
#define CT_BASE_SYS_FILES_H

#include <sys/types.h>

#include "base/mem.h"

/* Make a new file that shares the other's blocks until either is written. Few file systems can. */
bool sys_clone_file(const char *from, const char *to);

struct list sys_mount_points(void);
/* From now on, only this process and its children see what it mounts. Failure may leave it half done. */
bool sys_private_mounts(void);
/* See the mounts of another process of ours. */
bool sys_join_mounts(pid_t pid);
/* Send whatever is written in the folder to the folder changes. work is an empty one beside that. */
bool sys_mount_overlay(const char *folder, const char *changes, const char *work);
/* Of a folder or a file. */
bool sys_mount_read_only(const char *path);
/* Whether a folder among an overlay's changes replaces the old one whole, rather than adding to it. */
bool sys_overlay_replaces(const char *folder);

#endif
