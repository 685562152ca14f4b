/* Finding the name that was meant. */
#ifndef DS_BASE_SLIPS_H
#define DS_BASE_SLIPS_H

#include "core/base/common.h"

/* How many slips turn `name` into `typed`, ignoring case; SIZE_MAX unless they are close. */
size_t ds_slips(const char *name, const char *typed);

#endif
