/* Saves a fitted reference, so that other samples can be placed on it later. */
#ifndef DS_REPORT_AXES_H
#define DS_REPORT_AXES_H

#include "core/report/writer.h"
#include "core/study/study.h"

/* `pca` is the scope's DS_PCA, and `fits` its DS_ADMIXTURE by K, or NULL. Imported fits are left
 * out. Lack of memory shows in `writer->text.failed`. */
void ds_write_axes(ds_writer *writer, const ds_scope *scope, const ds_result *pca,
                   const ds_result *const fits[DS_MAX_K + 1]);

/* Why that result cannot be saved, or NULL if it can. */
const char *ds_axes_obstacle(const ds_scope *scope, const ds_result *pca);

#endif
