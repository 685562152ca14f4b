/* Who is fitted, who is projected on the fit, and why. */
#ifndef DS_QC_ROLES_H
#define DS_QC_ROLES_H

#include "core/base/result.h"

/* Fewer fitted samples than this give no useful fit, so filters relax before they leave fewer. */
enum { DS_ENOUGH_SAMPLES = 20 };

typedef enum {
    DS_FITTED,
    DS_LOW_CALL_RATE,
    DS_PSEUDO_HAPLOID,
    DS_RELATIVE,
    DS_DUPLICATE,
    DS_OUTLIER,
    DS_NOT_REFERENCE,
    DS_NO_CALLS, /* the only reason to exclude a sample; the others are projected */
} ds_role;

const char *ds_role_status(ds_role role); /* "fitted", "projected" or "excluded" */
const char *ds_role_reason(ds_role role); /* "", "low call rate", "relative of" */

typedef struct {
    size_t n_samples, n_fitted;
    const uint8_t *role;       /* ds_role */
    const int32_t *relative;   /* for DS_RELATIVE and DS_DUPLICATE the closest kin, else -1 */
    const double *relatedness; /* for those, twice the kinship summed over fitted kin, up to 1 */
} ds_roles;

ds_roles ds_roles_of(const ds_result *result);

/* Adds the tables of ds_roles for `role`, with no relatives. */
void ds_roles_add(ds_result *out, const uint8_t *role, size_t n_samples);

#endif
