/* The file that takes the place of a model. */
#ifndef CT_SUPPLY_STUB_H
#define CT_SUPPLY_STUB_H

/* A safetensors file with no tensors. The stand-ins in the server know it by how its header begins. */
void stub_write(const char *path, const char *kind, const char *family, const char *name);

#endif
