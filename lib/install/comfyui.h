/* The run's private ComfyUI tree. */
#ifndef CT_INSTALL_COMFYUI_H
#define CT_INSTALL_COMFYUI_H

struct comfyui {
	const char *folder;
	const char *original;         /* the cache entry that it was copied from, which names its content */
	const char *version, *commit; /* NULL when unknown */
};

/* Replace the folder with the plan's ComfyUI, and with nothing that its owner has added. */
struct comfyui comfyui_lay_out(const char *folder);
/* Give the tree bytecode for a Python ("cpython-312"), compiling only once for all runs. */
void comfyui_compile(const struct comfyui *comfyui, const char *python, const char *cache_tag);
/* Another copy, without any pack. */
void comfyui_copy_bare(const struct comfyui *comfyui, const char *into);

#endif
