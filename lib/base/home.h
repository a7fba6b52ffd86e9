/* Where our own programs, data files and cache are, and where other people's programs are. */
#ifndef CT_BASE_HOME_H
#define CT_BASE_HOME_H

#include "base/mem.h"

/* Find the folder of the running program. cli_parse does this. */
void home_locate(const char *argv0);
/* The path of another of our programs. */
char *home_program(const char *name);
/* The path of a data file such as "report/results.jq": in lib/share/ of a checkout, or share/ct/ once
 * installed. */
char *home_data(const char *name);
/* Append such a file to into. */
void home_read(const char *name, struct buf *into);
/* A path in the cache: CT_CACHE, else ct under XDG_CACHE_HOME or ~/.cache. Nothing is created. */
char *home_cache(const char *name);
/* Whether home_cache has a place to offer. */
bool home_has_cache(void);
/* The absolute path of a program: one named by path, on PATH, or fetched by `make setup`. NULL if none. */
char *find_program(const char *name);
/* Only the one that `make setup` fetched. */
char *find_fetched_program(const char *name);
/* As find_program, but its absence ends the program with a remedy. */
char *need_program(const char *name);
/* The place in the cache for the run directory at this absolute path. */
char *home_workspace(const char *run);

#endif
