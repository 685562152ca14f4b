#include "core/base/pool.h"
#include "core/base/sort.h"
#include "tests/support/cohort.h"

#include <stdlib.h>

TEST(plain_text_has_no_controls_overrides_or_broken_utf8)
{
    static const char override[] = {'\xe2', '\x80', '\xae', '\0'};
    ds_text text = {0};
    ds_text_append_plain(&text, "\033[2J\xc3\xa9\t\xc2\x9b\xff\xc0\xaf");
    ds_text_append_plain(&text, override);
    ck_assert_str_eq(ds_text_string(&text), "?[2J\xc3\xa9??????");
    ds_text_clear(&text);
    ds_text_printf(&text, "%0200d %s", 7, ds_count(1234567).text);
    ck_assert_str_eq(text.bytes + 199, "7 1,234,567");
    ds_text_free(&text);
}

TEST(names_are_numbered_in_order)
{
    ds_names names = {0};
    ck_assert_int_eq(ds_names_find(&names, "a"), -1);
    const char *const words[] = {"b", "a", "b", "B"};
    const int32_t numbers[] = {0, 1, 0, 2};
    for (size_t i = 0; i < DS_COUNT(words); i++)
        ck_assert_int_eq(ds_names_add(&names, words[i]), numbers[i]);
    ds_names_free(&names);
}

TEST(an_arena_aligns_and_refuses_overflow)
{
    ds_arena arena = {0};
    ck_assert_uint_eq((uintptr_t)DS_NEW(&arena, char, 3) % 64, 0);
    ck_assert(!arena.failed);
    ck_assert_ptr_null(DS_NEW(&arena, double, SIZE_MAX / 4));
    ck_assert(arena.failed);
    ds_arena_free(&arena);
}

TEST(quantiles_agree_with_sorting)
{
    ds_random random = ds_random_new(1, 0);
    for (size_t n = 1; n < 60; n++) {
        double values[60];
        uint32_t order[60];
        for (size_t i = 0; i < n; i++)
            values[i] = (double)ds_random_below(&random, 20);
        ds_order(order, n, values);
        const size_t rank = ds_random_below(&random, n);
        const double expected = values[order[rank]];
        ASSERT_NEAR(ds_quantile(values, n, ((double)rank + 0.5) / (double)n), expected, 0);
    }
}

static ds_status add_item(void *sum, size_t item, size_t slot, ds_task *task)
{
    atomic_fetch_add((atomic_size_t *)sum, item);
    return slot < ds_slots(task) ? DS_OK : DS_EUSAGE;
}

static ds_status add_inner_loop(void *sum, size_t item, size_t slot, ds_task *task)
{
    (void)slot;
    if (item % 100 >= 70)
        return ds_fail(task, DS_EINPUT, "item %zu", item);
    return ds_parallel(task, 100, add_item, sum);
}

TEST(loops_nest_report_the_first_failure_and_cancel)
{
    ds_task task = {.pool = ds_pool_new(4)};
    atomic_size_t sum = 0;
    ASSERT_OK(ds_parallel(&task, 70, add_inner_loop, &sum), &task);
    ck_assert_uint_eq(atomic_load(&sum), 70 * 4950);
    ck_assert_int_eq(ds_parallel(&task, 1000, add_inner_loop, &sum), DS_EINPUT);
    ck_assert_str_eq(task.message, "item 70");
    atomic_store(&task.cancelled, true);
    ck_assert_int_eq(ds_parallel(&task, 10, add_item, &sum), DS_ECANCELLED);
    ds_pool_free(task.pool);
}

TEST(long_lists_are_ordered_as_short_ones_are)
{
    enum { N = 5000 };
    static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 5e-324, 1, -1};
    static double keys[N];
    static uint32_t order[N], expected[N];
    for (uint32_t i = 0; i < N; i++) {
        keys[i] = i % 3 ? sin(i) * pow(10, i % 40 - 20.0) : special[i / 3 % DS_COUNT(special)];
        expected[i] = i;
    }
    ds_order(order, N, keys);
    ds_sort_by_key(expected, N, keys);
    ck_assert_mem_eq(order, expected, sizeof order);
}
