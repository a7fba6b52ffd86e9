/* models.json: the files under models/ in the run's ComfyUI tree. */
#ifndef CT_REPORT_MODELS_H
#define CT_REPORT_MODELS_H

/* Once the tree is gone or the run has moved, the list stays as it was. */
void models_record(void);

#endif
