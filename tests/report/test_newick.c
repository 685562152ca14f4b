#include "core/report/tables.h"

#include "core/cluster/tree.h"
#include "tests/support/program.h"

/* A comb: merge i joins sample i + 1 to all before it, at height 2 (i + 1). */
static ds_text write_comb(const char *const *names, size_t n)
{
    ds_arena arena = {0};
    ds_dataset data = {0};
    uint32_t *rows = DS_NEW(&arena, uint32_t, n), *joined = DS_NEW(&arena, uint32_t, 2 * n);
    double *height = DS_NEW(&arena, double, n);
    ck_assert(!arena.failed);
    for (uint32_t i = 0; i < n; i++) {
        ck_assert(ds_names_add(&data.samples.ids, names ? names[i] : ds_count(i).text) >= 0);
        rows[i] = i;
        joined[2 * i + 1] = i + 1;
        height[i] = 2.0 * (i + 1);
    }
    ds_task task = {0};
    ds_result *tree = ds_result_new();
    ASSERT_OK(ds_tree_add(tree, n, joined, height, &task), &task);
    ds_writer writer = {0};
    ds_write_newick(&writer, &(ds_scope){.data = &data, .n_samples = n, .samples = rows}, tree);
    ds_result_release(tree);
    ds_names_free(&data.samples.ids);
    ds_arena_free(&arena);
    return writer.text;
}

TEST(names_are_quoted_and_paths_are_heights)
{
    ds_text text = write_comb(WORDS("plain-1", "a_b", "O'Neil (x);", "bell\a"), 4);
    static const char *const parts[] = {"plain-1:1", "'a_b':1", "'O''Neil (x);':2",
                                        "bell?:3",   "):1",     ");\n"};
    for (size_t i = 0; i < DS_COUNT(parts); i++)
        ASSERT_HAS(text.bytes, parts[i]);
    ck_assert_uint_eq(text.length,
                      strlen("(((plain-1:1,'a_b':1):1,'O''Neil (x);':2):1,bell?:3);\n"));
    ds_text_free(&text);
}

TEST(a_tree_may_be_as_deep_as_it_has_samples)
{
    ds_text text = write_comb(NULL, 20000);
    ASSERT_HAS(text.bytes, "'19,999':19999");
    ds_text_free(&text);
}
