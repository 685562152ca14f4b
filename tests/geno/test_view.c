#include "core/geno/genome.h"
#include "core/geno/pairs.h"
#include "tests/support/cohort.h"

#include <stdlib.h>

static int bit(const ds_tile *tile, const uint64_t *plane, size_t row, size_t sample)
{
    return (int)(plane[row * tile->stride + sample / 64] >> sample % 64 & 1);
}

static int call_in(const ds_tile *tile, size_t row, size_t sample)
{
    return bit(tile, tile->called, row, sample)
               ? bit(tile, tile->one, row, sample) + bit(tile, tile->two, row, sample)
               : DS_MISSING;
}

TEST(a_view_gives_its_samples_and_markers_with_phase)
{
    cohort *c = cohort_new((cohort_plan){700, 300, .missing = 0.1});
    ck_assert(ds_geno_add_phase(&c->geno));
    ds_random random = ds_random_new(2, 0);
    uint32_t markers[100];
    for (size_t j = 0; j < DS_COUNT(markers); j++) {
        markers[j] = (uint32_t)ds_random_below(&random, 300);
        for (size_t w = 0; w < c->geno.words; w++)
            ds_geno_phase(&c->geno, markers[j])[w] = 0x5555555555555555U;
    }
    for (size_t i = 0; i < 700; i++)
        c->role[i] = ds_random_below(&random, 7) == 0;
    ds_view view = ds_view_select(&c->view, c->role, 1, &c->arena, NULL);
    view.markers = markers;
    view.n_markers = DS_COUNT(markers);
    view.with_phase = true;
    ds_reader *reader = ds_reader_new(&view, &c->task, &c->arena);
    for (size_t j = 0; j < 2 * DS_TILE; j++) {
        const ds_tile *tile = ds_read(reader, 1, j - j % DS_TILE);
        for (size_t i = 0; i < tile->words * 64; i++) {
            const bool inside = i < view.n_samples && j < view.n_markers;
            const int g = inside ? *cohort_call(c, markers[j], view.samples[i]) : DS_MISSING;
            ASSERT_NEAR(call_in(tile, j % DS_TILE, i), g, 0);
            ASSERT_NEAR(bit(tile, tile->first, j % DS_TILE, i),
                        g == 2 || (g == 1 && view.samples[i] % 2 == 0), 0);
        }
    }
    cohort_free(c);
}

TEST(folds_share_out_the_calls_evenly)
{
    enum { N = 500, FOLDS = 5 };
    cohort *c = cohort_new((cohort_plan){N, .n_markers = DS_TILE});
    int *times_held = COHORT_NEW(c, int, N *DS_TILE);
    for (size_t fold = 0; fold < FOLDS; fold++) {
        ds_view training = c->view, held = c->view;
        training.mask = (ds_mask){FOLDS, fold, false, 9};
        held.mask = (ds_mask){FOLDS, fold, true, 9};
        const ds_tile *a = ds_read(ds_reader_new(&training, &c->task, &c->arena), 0, 0);
        const ds_tile *b = ds_read(ds_reader_new(&held, &c->task, &c->arena), 0, 0);
        size_t n_held = 0;
        for (size_t at = 0; at < N * DS_TILE; at++) {
            const int shown = call_in(a, at / N, at % N), hidden = call_in(b, at / N, at % N);
            ASSERT_NEAR(shown + hidden, c->calls[at] + DS_MISSING, 0);
            times_held[at] += hidden != DS_MISSING;
            n_held += hidden != DS_MISSING;
        }
        ASSERT_NEAR(n_held, 0.2 * N * DS_TILE, 300);
    }
    for (size_t at = 0; at < N * DS_TILE; at++)
        ASSERT_NEAR(times_held[at], 1, 0);
    cohort_free(c);
}

enum { PAIRED = 83 };

static ds_status note_pairs(void *pairs, size_t row, size_t column, size_t n,
                            const ds_pair_row *counts, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    for (size_t j = column; j < column + n; j++)
        ((ds_pair *)pairs)[row * PAIRED + j] = ds_pair_at(counts, row, j);
    return DS_OK;
}

TEST(pair_counts_add_up_over_chunks_of_markers)
{
    cohort *c = cohort_new((cohort_plan){PAIRED, DS_PAIR_CHUNK + 100, .missing = 0.2});
    ds_pair *pairs = COHORT_NEW(c, ds_pair, PAIRED * PAIRED);
    ds_pair listed[] = {{.row = 82, .column = 3}, {.row = 17, .column = 16}};
    ASSERT_OK(ds_pairs_each(&c->view, true, note_pairs, pairs, &c->task), &c->task);
    ASSERT_OK(ds_pairs_count(&c->view, listed, DS_COUNT(listed), &c->task), &c->task);
    for (size_t at = 0; at < PAIRED * PAIRED; at += 5) {
        int differences = 0;
        for (size_t j = 0; at / PAIRED > at % PAIRED && j < c->plan.n_markers; j++) {
            const int g = *cohort_call(c, j, at / PAIRED), h = *cohort_call(c, j, at % PAIRED);
            differences += g == DS_MISSING || h == DS_MISSING ? 0 : abs(g - h);
        }
        ASSERT_NEAR(pairs[at].differences, differences, 0);
    }
    for (size_t i = 0; i < DS_COUNT(listed); i++)
        ck_assert_mem_eq(&listed[i], &pairs[listed[i].row * PAIRED + listed[i].column],
                         sizeof(ds_pair));
    cohort_free(c);
}

TEST(blocks_follow_the_genome_whatever_the_order_of_the_file)
{
    cohort *c = cohort_new((cohort_plan){2, .n_markers = 400});
    for (size_t j = 0; j < 400; j++)
        c->markers.at[j] =
            (ds_marker){.position = 260000 * (int64_t)(200 - j / 2), .chrom = (int32_t)(j % 2)};
    const ds_view ordered = ds_view_in_genome_order(&c->view, &c->markers, &c->arena);
    ck_assert_uint_eq(ordered.markers[0], 398);
    ck_assert_uint_eq(ordered.markers[399], 1);
    const ds_blocks blocks = ds_genome_blocks(&ordered, &c->markers, 1000, &c->arena);
    ck_assert_uint_eq(blocks.n, 20);
    ck_assert_uint_eq(blocks.starts[11], 220);
    ck_assert_uint_eq(ds_genome_blocks(&ordered, &c->markers, 5, &c->arena).starts[1], 80);
    cohort_free(c);
}
