#include "core/pca/outliers.h"

#include <math.h>

enum { AXES = 10, DEVIATIONS = 6 };

static ds_status one_round(const ds_view *view, uint64_t seed, ds_task *task, uint8_t *role,
                           size_t *n_marked)
{
    ds_arena arena = {0};
    const uint32_t *rows;
    const ds_view fitted = ds_view_select(view, role, 1U << DS_FITTED, &arena, &rows);
    const ds_roles everyone = {fitted.n_samples, fitted.n_samples,
                               .role = DS_NEW(&arena, uint8_t, fitted.n_samples)};
    ds_result *result = ds_result_new();
    ds_task quiet = {.pool = task->pool, .parent = task};
    ds_status status =
        arena.failed || !result
            ? ds_no_memory(&quiet, "outliers")
            : ds_pca_run(&fitted, &everyone, &(ds_pca_settings){.n_axes = AXES, .seed = seed},
                         &quiet, result);
    if (status == DS_OK && result->arena.failed)
        status = ds_no_memory(&quiet, "outliers");
    const ds_pca pca = status == DS_OK ? ds_pca_of(result) : (ds_pca){0};
    /* An axis has mean 0 and unit length, so its standard deviation is known. */
    for (size_t at = 0; at < pca.n_samples * pca.n_axes; at++) {
        uint8_t *own = &role[rows[at / pca.n_axes]];
        if (*own == DS_FITTED && fabs(pca.scores[at]) * sqrt((double)pca.n_samples) > DEVIATIONS) {
            *own = DS_OUTLIER;
            ++*n_marked;
        }
    }
    ds_text_free(&quiet.notes);
    ds_result_release(result);
    ds_arena_free(&arena);
    return status == DS_OK ? DS_OK : ds_fail(task, status, "%s", quiet.message);
}

ds_status ds_mark_outliers(const ds_view *view, size_t rounds, uint64_t seed, ds_task *task,
                           uint8_t *role)
{
    size_t n_marked = 0, round = 0;
    for (size_t before = SIZE_MAX; round < rounds && n_marked != before; round++) {
        before = n_marked;
        DS_TRY(ds_task_progress(task, (double)round / (double)rounds));
        DS_TRY(one_round(view, seed, task, role, &n_marked));
    }
    ds_note(task, "%s %s, after %zu of %zu rounds.", ds_count(n_marked).text,
            n_marked == 1 ? "sample is projected as an outlier"
                          : "samples are projected as outliers",
            round, rounds);
    return DS_OK;
}
