/* Paintings as results: chunks by sample, and palettes by donor group. */
#include "core/paint/paint.h"

#include "core/cluster/distance.h"
#include "core/cluster/tree.h"
#include "core/cluster/ward.h"

#include <math.h>
#include <string.h>

ds_painting ds_painting_of(const ds_result *result)
{
    const ds_table chunks = ds_result_table(result, "chunks");
    return (ds_painting){chunks.rows, chunks.cells};
}

ds_palettes ds_palettes_of(const ds_result *result)
{
    const ds_table share = ds_result_table(result, "share");
    const ds_table names = ds_result_table(result, "group_names");
    return (ds_palettes){.n_samples = share.rows,
                         .n_groups = share.cols,
                         .share = share.cells,
                         .group = ds_result_table(result, "group").cells,
                         .order = ds_result_table(result, "group_order").cells,
                         .mu = ds_result_number(result, "mu"),
                         .from_tree = ds_result_number(result, "from_tree") > 0,
                         .names = names.cells,
                         .name_size = names.cols};
}

/* Two groups are alike if the same samples copy from them, whatever their sizes. */
static void compare_columns(const double *share, size_t n, size_t width, double *means,
                            double *scaled, float *triangle)
{
    const size_t step = ds_ceil_div(n, 1000);
    for (size_t i = 0; i < n * width; i++)
        means[i % width] += isnan(share[i]) ? 0 : share[i] / (double)n;
    for (size_t i = 0; i < n; i += step) {
        for (size_t a = 0; a < width; a++)
            scaled[a] = share[i * width + a] > 0 ? share[i * width + a] / means[a] : 0;
        for (size_t a = 1; a < width; a++)
            for (size_t b = 0; b < a; b++)
                triangle[ds_triangle_index(a, b)] +=
                    (float)((scaled[a] - scaled[b]) * (scaled[a] - scaled[b]));
    }
}

static ds_status add_order(ds_result *out, const double *share, size_t n, size_t width,
                           ds_task *task)
{
    ds_arena arena = {0};
    double *scratch = DS_NEW(&arena, double, 2 * width);
    float *triangle = DS_NEW(&arena, float, ds_triangle_index(width, 0));
    ds_result *tree = ds_result_new();
    ds_status status = arena.failed || !tree ? ds_no_memory(task, "palettes") : DS_OK;
    if (status == DS_OK) {
        compare_columns(share, n, width, scratch, scratch + width, triangle);
        status = ds_ward(triangle, width, task, tree);
    }
    if (status == DS_OK)
        ds_result_copy(out, "group_order", DS_U32, width, 1, ds_tree_of(tree).order);
    ds_result_release(tree);
    ds_arena_free(&arena);
    return status;
}

ds_status ds_palettes_add(ds_result *out, const double *chunks, size_t n_samples,
                          const ds_donors *donors, ds_task *task)
{
    const size_t width = donors->n_groups;
    size_t name_size = 1;
    for (size_t g = 0; g < width; g++)
        name_size = ds_max(name_size, strlen(donors->names[g]) + 1);
    double *share = ds_result_add(out, "share", DS_F64, n_samples, width);
    char *names = ds_result_add(out, "group_names", DS_U8, width, name_size);
    ds_result_copy(out, "group", DS_I32, n_samples, 1, donors->of);
    ds_result_set_number(out, "from_tree", donors->from_tree);
    if (out->arena.failed)
        return ds_no_memory(task, "palettes");
    for (size_t g = 0; g < width; g++)
        memcpy(names + g * name_size, donors->names[g], strlen(donors->names[g]) + 1);
    for (size_t i = 0; i < n_samples; i++) {
        double total = 0;
        for (size_t g = 0; g < width; g++)
            total += chunks[i * width + g];
        for (size_t g = 0; g < width; g++)
            share[i * width + g] = total > 0 ? chunks[i * width + g] / total : NAN;
    }
    return add_order(out, share, n_samples, width, task);
}
