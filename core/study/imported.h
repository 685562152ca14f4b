/* The rows that stand in for analyses whose results were imported, or that lack genotypes. */
#ifndef DS_STUDY_IMPORTED_H
#define DS_STUDY_IMPORTED_H

#include "core/study/analyses.h"

/* NULL if the usual row serves. */
const ds_analysis_row *ds_imported_row(const ds_scope *scope, ds_request request);

#endif
