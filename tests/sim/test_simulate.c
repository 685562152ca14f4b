#include "core/sim/simulate.h"

#include "core/base/pool.h"
#include "core/io/load.h"
#include "core/io/write_bed.h"
#include "tests/support/program.h"

#include <math.h>

static ds_status read_scenario(const char *text, ds_task *task, ds_scenario **out)
{
    write_text_file(scratch_path("history").text, text);
    return ds_scenario_read(scratch_path("history").text, task, out);
}

static ds_simulation simulate(const char *text, uint64_t seed, size_t threads)
{
    ds_task task = {.pool = ds_pool_new(threads)};
    ds_scenario *scenario = NULL;
    ds_simulation made = {0};
    ASSERT_OK(read_scenario(text, &task, &scenario), &task);
    ASSERT_OK(ds_simulate(scenario, seed, &task, &made), &task);
    ds_scenario_free(scenario);
    ds_pool_free(task.pool);
    return made;
}

static size_t count_differences(const ds_geno *a, const ds_geno *b)
{
    size_t n = 0;
    for (size_t j = 0; j < a->n_markers; j++)
        for (size_t i = 0; i < a->n_samples; i++)
            n += ds_geno_call(a, j, i) != ds_geno_call(b, j, i);
    return n;
}

static double frequency(const ds_geno *geno, size_t marker, size_t first, size_t n)
{
    double copies = 0;
    for (size_t i = first; i < first + n; i++)
        copies += ds_geno_call(geno, marker, i);
    return copies / (2 * (double)n);
}

static double share_of_calls(const ds_geno *geno, size_t sample, unsigned call)
{
    double n = 0;
    for (size_t j = 0; j < geno->n_markers; j++)
        n += ds_geno_call(geno, j, sample) == call;
    return n / (double)geno->n_markers;
}

/* Between the groups of n samples that start at `a` and `b`. */
static double hudson_fst(const ds_geno *geno, size_t a, size_t b, size_t n)
{
    double between = 0, total = 0;
    for (size_t j = 0; j < geno->n_markers; j++) {
        const double p = frequency(geno, j, a, n), q = frequency(geno, j, b, n);
        between += (p - q) * (p - q) - (p * (1 - p) + q * (1 - q)) / (2 * (double)n - 1);
        total += p * (1 - q) + q * (1 - p);
    }
    return between / total;
}

static double kinship(const ds_geno *geno, size_t a, size_t b)
{
    double squares = 0;
    for (size_t j = 0; j < geno->n_markers; j++)
        squares += pow((double)ds_geno_call(geno, j, a) - ds_geno_call(geno, j, b), 2);
    const double heterozygous = share_of_calls(geno, a, 1) + share_of_calls(geno, b, 1);
    return 0.5 - squares / (2 * heterozygous * (double)geno->n_markers);
}

TEST(drift_gives_the_fst_and_heterozygosity_of_theory)
{
    ds_simulation made = simulate("markers 20000\n"
                                  "split A from root drift 0.1\n"
                                  "split N from root drift 0.1\n"
                                  "split B from N drift 0.02\n"
                                  "split C from N drift 0.02\n"
                                  "sample A 15\nsample B 15\nsample C 15\n",
                                  1, 1);
    const ds_geno *geno = &made.data->geno;
    ck_assert_double_eq_tol(hudson_fst(geno, 15, 30, 15), 0.02, 0.002);
    ck_assert_double_eq_tol(hudson_fst(geno, 0, 15, 15), (0.1 + 1 - 0.9 * 0.98) / 2, 0.004);
    /* At the root, p is uniform on 0.05 to 0.95, so the mean of 2 p (1 - p) is 0.365. */
    ck_assert_double_eq_tol(share_of_calls(geno, 0, 1), 0.365 * 0.9, 0.012);
    ck_assert_uint_eq(made.k, 2);
    ck_assert(made.q[0] == 1 && made.q[2 * 44 + 1] == 1);
    ds_simulation_free(&made);
}

TEST(admixed_samples_vary_as_asked_and_match_their_truth)
{
    enum { N = 200, PARENTS = 25, M = 4000 };
    ds_simulation made = simulate("markers 4000\n"
                                  "split A from root drift 0.4\nsplit B from root drift 0.4\n"
                                  "pulse H from A 0.3 B 0.7 spread 0.4\n"
                                  "sample H 200\nsample A 25\nsample B 25\n",
                                  2, 1);
    const ds_geno *geno = &made.data->geno;
    /* An f4 ratio, with disjoint parents on its two sides so that their noise cancels. */
    double along[N] = {0}, length = 0, mean = 0, squares = 0;
    for (size_t j = 0; j < M; j++) {
        const double axis = frequency(geno, j, N, 12) - frequency(geno, j, N + PARENTS, 12);
        const double origin = frequency(geno, j, N + PARENTS + 12, 13);
        length += axis * (frequency(geno, j, N + 12, 13) - origin);
        for (size_t i = 0; i < N; i++)
            along[i] += axis * (frequency(geno, j, i, 1) - origin);
    }
    for (size_t i = 0; i < N; i++) {
        ck_assert_double_eq_tol(made.q[2 * i], along[i] / length, 0.05);
        ck_assert_double_eq_tol(made.q[2 * i] + made.q[2 * i + 1], 1, 1e-12);
        mean += made.q[2 * i] / N;
        squares += made.q[2 * i] * made.q[2 * i] / N;
    }
    ck_assert_double_eq_tol(mean, 0.3, 0.04);
    ck_assert_double_eq_tol(sqrt(squares - mean * mean), 0.4 * sqrt(0.3 * 0.7), 0.03);
    ds_simulation_free(&made);
}

TEST(relatives_have_their_kinship_and_calls_go_missing)
{
    ds_simulation made = simulate("markers 30000\nsample root 3\n"
                                  "child root of 1 2\nchild root of 1 2\nchild root of 1 3\n"
                                  "duplicate root of 4\nsample root 1 missing 0.3\n",
                                  3, 1);
    const ds_geno *geno = &made.data->geno;
    ck_assert_double_eq_tol(kinship(geno, 0, 1), 0, 0.015);
    ck_assert_double_eq_tol(kinship(geno, 0, 3), 0.25, 0.01);
    ck_assert_double_eq_tol(kinship(geno, 3, 4), 0.25, 0.01);
    ck_assert_double_eq_tol(kinship(geno, 3, 5), 0.125, 0.015);
    ck_assert_double_eq(kinship(geno, 3, 6), 0.5);
    ck_assert_double_eq_tol(share_of_calls(geno, 7, DS_MISSING), 0.3, 0.01);
    ds_simulation_free(&made);
}

static const char MIXED[] = "markers 500\r\nmissing 0.1 # as saved on Windows\r\n"
                            "split A from root drift 0.1\r\npulse H from A 0.5 root 0.5\r\n"
                            "sample A 60\r\nsample H 9";

TEST(the_seed_decides_the_cohort_and_the_threads_do_not)
{
    ds_simulation one = simulate(MIXED, 4, 1), many = simulate(MIXED, 4, 3);
    ds_simulation other = simulate(MIXED, 5, 1);
    ck_assert_uint_eq(count_differences(&one.data->geno, &many.data->geno), 0);
    ck_assert_mem_eq(one.q, many.q, 69 * one.k * sizeof *one.q);
    ck_assert_uint_gt(count_differences(&one.data->geno, &other.data->geno), 10000);
    ds_simulation_free(&one);
    ds_simulation_free(&many);
    ds_simulation_free(&other);
}

static void save(ds_status (*write)(const ds_dataset *, FILE *, ds_task *), const ds_dataset *data,
                 const char *suffix)
{
    ds_task task = {0};
    FILE *file = fopen(scratch_path("cohort.%s", suffix).text, "w");
    ASSERT_OK(write(data, file, &task), &task);
    ck_assert_int_eq(fclose(file), 0);
}

TEST(a_written_cohort_reads_back_the_same)
{
    ds_simulation made = simulate(MIXED, 6, 1);
    save(ds_write_bed, made.data, "bed");
    save(ds_write_bim, made.data, "bim");
    save(ds_write_fam, made.data, "fam");
    const test_path path = scratch_path("cohort.bed");
    ds_task task = {0};
    ds_dataset *read = NULL;
    ASSERT_OK(ds_load(&(ds_source){.n_paths = 1, .paths = WORDS(path.text)}, &task, &read), &task);
    ck_assert_uint_eq(read->markers.n, 500);
    ck_assert_uint_eq(count_differences(&made.data->geno, &read->geno), 0);
    ck_assert_str_eq(read->samples.ids.at[68], "H-09");
    ck_assert_str_eq(ds_factor_label(&read->samples.pops, 68), "H");
    ck_assert_int_eq(read->markers.at[499].position, made.data->markers.at[499].position);
    ck_assert_double_eq_tol(read->markers.at[499].morgans, made.data->markers.at[499].morgans,
                            1e-6);
    ds_dataset_free(read);
    ds_text_free(&task.notes);
    ds_simulation_free(&made);
}

TEST(a_bad_scenario_gets_its_line_and_cause)
{
    static const char *const cases[][2] = {
        {"# a comment\n\nsplt A from root", "line 3: expected markers, missing"},
        {"split A from B drift 0.1", "line 1: expected root or a population"},
        {"split A from A drift 0.1", "found 'A'"},
        {"split A from root drift 1.5", "a number from 0 to 0.99"},
        {"split A from root drift nan", "a number from 0 to 0.99"},
        {"split A from root", "expected 'drift', but the line ends"},
        {"split =A from root drift 0.1", "expected a name"},
        {"split root from root drift 0.1", "already a population"},
        {"pulse H from root 0.5 root 0.7", "add up to 1.2"},
        {"sample root 2\nchild root of 1 3", "line 2: expected the number of an earlier sample"},
        {"child root of 1 2", "no samples yet"},
        {"sample root 2 extra", "expected the end of the line"},
        {"sample root 99999999999999999999999", "from 1 to 1000000"},
        {"markers -5", "a number of markers"},
        {"markers 5", "nobody is sampled"},
        {"ancestries root root", "listed twice"},
        {"split A from root drift 0.1\nsplit B from root drift 0.1\nancestries A\nsample B 3",
         "line 2: B is sampled but"},
    };
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        ds_task task = {0};
        ds_scenario *scenario = NULL;
        ck_assert_int_eq(read_scenario(cases[i][0], &task, &scenario), DS_EINPUT);
        ASSERT_HAS(task.message, "history");
        ASSERT_HAS(task.message, cases[i][1]);
    }
}
