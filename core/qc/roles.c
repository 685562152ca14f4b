#include "core/qc/roles.h"

const char *ds_role_status(ds_role role)
{
    return role == DS_FITTED ? "fitted" : role == DS_NO_CALLS ? "excluded" : "projected";
}

const char *ds_role_reason(ds_role role)
{
    static const char *const reasons[] = {
        [DS_FITTED] = "",
        [DS_LOW_CALL_RATE] = "low call rate",
        [DS_PSEUDO_HAPLOID] = "pseudo-haploid",
        [DS_RELATIVE] = "relative of",
        [DS_DUPLICATE] = "duplicate of",
        [DS_OUTLIER] = "PCA outlier",
        [DS_NOT_REFERENCE] = "not in the reference",
        [DS_NO_CALLS] = "no calls",
    };
    return reasons[role];
}

ds_roles ds_roles_of(const ds_result *result)
{
    const ds_table role = ds_result_table(result, "role");
    size_t n_fitted = 0;
    for (size_t i = 0; i < role.rows; i++)
        n_fitted += ((const uint8_t *)role.cells)[i] == DS_FITTED;
    return (ds_roles){.n_samples = role.rows,
                      .n_fitted = n_fitted,
                      .role = role.cells,
                      .relative = ds_result_table(result, "relative").cells,
                      .relatedness = ds_result_table(result, "relatedness").cells};
}

void ds_roles_add(ds_result *out, const uint8_t *role, size_t n_samples)
{
    ds_result_copy(out, "role", DS_U8, n_samples, 1, role);
    ds_result_add(out, "relatedness", DS_F64, n_samples, 1);
    int32_t *relative = ds_result_add(out, "relative", DS_I32, n_samples, 1);
    for (size_t i = 0; relative && i < n_samples; i++)
        relative[i] = -1;
}
