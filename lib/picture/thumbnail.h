/* Small copies of the run's pictures, for the report's cards. Paths are relative to the run directory. */
#ifndef CT_PICTURE_THUMBNAIL_H
#define CT_PICTURE_THUMBNAIL_H

#include "picture/picture.h"

/* Write the thumbnail of the file at path, whose pixels the caller already has. */
void thumbnail_save(const char *path, const struct picture *picture);
/* The path of one that is no older than its picture, or NULL. */
const char *thumbnail_find(const char *path);
/* The same, after making it if need be. NULL when the picture is no readable PNG. */
const char *thumbnail_make(const char *path);

#endif
