#include "core/base/result.h"
#include "core/store/snapshot.h"
#include "core/study/graph.h"
#include "tests/support/program.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static ds_store *open_store(uint64_t most_bytes)
{
    ds_task task = {0};
    ds_store *store = NULL;
    ASSERT_OK(ds_store_open(scratch_path("a/cache").text, most_bytes, &task, &store), &task);
    return store;
}

static void put(ds_store *store, uint64_t number, size_t n_cells)
{
    ds_task task = {0};
    ds_result *result = ds_result_new();
    ds_result_add(result, "empty", DS_F32, 0, 4);
    ds_result_add(result, "cells", DS_U8, n_cells, 1);
    ds_result_set_number(result, "number", (double)number);
    ASSERT_OK(ds_store_write(store, (ds_key){number, 0}, ds_result_layout, result, &task), &task);
    ds_result_release(result);
}

static bool has(ds_store *store, uint64_t number)
{
    ds_result *result = ds_result_new();
    const bool found = ds_store_read(store, (ds_key){number, 0}, ds_result_layout, result);
    ck_assert(!found || ds_result_number(result, "number") == (double)number);
    ds_result_release(result);
    return found;
}

static test_path entry_path(uint64_t number)
{
    return scratch_path("a/cache/entries/%s.entry", ds_key_hex((ds_key){number, 0}).text);
}

static void flip_bit(const char *path, long at)
{
    FILE *file = fopen(path, "r+b");
    ck_assert(file && fseek(file, at, SEEK_SET) == 0);
    const int byte = fgetc(file);
    ck_assert(fseek(file, at, SEEK_SET) == 0 && fputc(byte ^ 1 << at % 8, file) != EOF &&
              fclose(file) == 0);
}

TEST(an_entry_is_private_and_any_damage_to_it_is_seen)
{
    ds_store *store = open_store(DS_DEFAULT_CACHE_BYTES);
    put(store, 1, 10);
    struct stat entry, folder;
    ck_assert(stat(entry_path(1).text, &entry) == 0 &&
              stat(scratch_path("a/cache/entries").text, &folder) == 0);
    ck_assert_uint_eq((entry.st_mode | folder.st_mode) & 077, 0);
    for (long at = 0; at < entry.st_size; at++) {
        ck_assert(has(store, 1));
        flip_bit(entry_path(1).text, at);
        ck_assert_msg(!has(store, 1), "a change at byte %ld went unseen", at);
        flip_bit(entry_path(1).text, at);
    }
    ck_assert(link(entry_path(1).text, entry_path(2).text) == 0 && !has(store, 2));
    for (off_t size = entry.st_size - 1; size >= 0; size--)
        ck_assert(truncate(entry_path(1).text, size) == 0 && !has(store, 1));
    ds_store_free(store);
}

static void set_last_use(const char *path, time_t when)
{
    ck_assert_int_eq(utimensat(0, path, (struct timespec[]){{when, 0}, {when, 0}}, 0), 0);
}

TEST(the_least_recently_used_entries_go_and_nothing_else)
{
    ds_store *store = open_store(10000);
    const test_path saved = scratch_path("a/cache/saved/groups"),
                    foreign = scratch_path("a/cache/entries/mine");
    const test_path abandoned =
        scratch_path("a/cache/entries/.%s.entry.9-0.part", ds_key_hex((ds_key){0}).text);
    const char *const others[] = {saved.text, foreign.text, abandoned.text};
    for (size_t i = 0; i < DS_COUNT(others); i++) {
        write_text_file(others[i], "text");
        set_last_use(others[i], 1);
    }
    for (uint64_t number = 1; number <= 4; number++) {
        put(store, number, 2000);
        set_last_use(entry_path(number).text, (time_t)number);
    }
    ck_assert(has(store, 1));
    put(store, 5, 2000);
    put(store, 6, 6000);
    for (uint64_t number = 1; number <= 6; number++)
        ck_assert_int_eq(has(store, number), number == 1 || number == 4 || number == 5);
    for (size_t i = 0; i < DS_COUNT(others); i++)
        ck_assert_int_eq(access(others[i], F_OK) == 0, others[i] != abandoned.text);
    ds_store_free(store);
}

static void write_vcf(const char *path, char allele)
{
    ds_text text = {0};
    ds_text_printf(
        &text,
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n");
    for (int j = 1; j <= 300; j++)
        ds_text_printf(&text, "c%d\t%d\trs%d\tA\tG\t.\t.\t.\tGT\t0|%c\t1|0\t%d\n", j / 200, j, j,
                       allele, j % 2);
    write_text_file(path, text.bytes);
    ds_text_free(&text);
    usleep(40000); /* a file that has only just changed is never kept */
}

static void count_progress(ds_task *task, double fraction)
{
    (void)fraction;
    ++*(int *)task->owner;
}

/* Only parsing reports progress. */
static ds_dataset *load(const ds_source *source, ds_store *store, bool expect_parsing)
{
    int n_reports = 0;
    ds_task task = {.owner = &n_reports, .on_progress = count_progress};
    ds_dataset *data = NULL;
    ASSERT_OK(ds_load_cached(source, store, 0, &task, &data), &task);
    ck_assert_int_eq(n_reports > 0, expect_parsing);
    return data;
}

TEST(a_snapshot_is_the_same_data_until_a_file_changes)
{
    const test_path vcf = scratch_path("x.vcf"), labels = scratch_path("labels.csv");
    write_text_file(labels.text, "id,pop,lat\na,N,1.5\nb,S,2\nc,N,3\n");
    write_vcf(vcf.text, '1');
    const ds_source source = {
        .n_paths = 1, .paths = (const char *[]){vcf.text}, .pops = labels.text};
    ds_store *store = open_store(DS_DEFAULT_CACHE_BYTES);
    ds_dataset *first = load(&source, store, true), *again = load(&source, store, false);
    ck_assert(ds_key_equal(ds_data_key(first), ds_data_key(again)) && again->geno.phase_slabs);
    ck_assert_str_eq(again->format, first->format);
    ck_assert_str_eq(ds_text_string(&again->notes), ds_text_string(&first->notes));
    ck_assert_str_eq(ds_strings_at(&again->markers.ids, 299), "rs300");
    ck_assert_str_eq(ds_factor_label(&again->samples.pops, 1), "S");
    ck_assert(ds_names_find(&again->samples.ids, "c") == 2 &&
              again->samples.columns[0].numbers[0] == 1.5);
    ds_dataset_free(again);

    struct stat before;
    ck_assert_int_eq(stat(vcf.text, &before), 0);
    write_vcf(vcf.text, '0');
    ck_assert_int_eq(utimensat(0, vcf.text, (struct timespec[]){before.st_atim, before.st_mtim}, 0),
                     0);
    usleep(40000);
    again = load(&source, store, true);
    ck_assert(!ds_key_equal(ds_data_key(first), ds_data_key(again)));
    ds_dataset_free(again);
    write_text_file(scratch_path("x.new").text, "");
    ds_dataset_free(load(&source, store, true));
    ds_dataset_free(first);
    ds_store_free(store);
}

#define ANALYSE(setup, ...)                                                                        \
    RUN_WITH(setup, "run", SAMPLE_DATA, "--k", "2", "--runs", "1", "-o", scratch_path("out").text, \
             __VA_ARGS__)

static char *residuals(void)
{
    return read_text_file(scratch_path("out/badmixture.2.residuals.tsv").text);
}

static void assert_rerun(const char *cache, const char *expected, bool all_cached)
{
    ASSERT_ENDS(ANALYSE((program_setup){0}, "--cache", cache), 0, "Pruning keeps");
    char *got = residuals(), *record = read_text_file(scratch_path("out/run.json").text);
    ck_assert(strcmp(got, expected) == 0);
    ck_assert_int_eq(strstr(record, "\"computed\": []") != NULL, all_cached);
    free(got);
    free(record);
}

TEST(a_rerun_computes_only_what_is_missing_or_damaged)
{
    const test_path cache = scratch_path("a/cache");
    ASSERT_ENDS(ANALYSE((program_setup){0}, "--no-cache", "--cache", cache.text), 0, "");
    ck_assert_int_ne(access(cache.text, F_OK), 0);
    char *expected = residuals();
    assert_rerun(cache.text, expected, false);
    assert_rerun(cache.text, expected, true);
    DIR *folder = opendir(scratch_path("a/cache/entries").text);
    ck_assert_ptr_nonnull(folder);
    size_t n = 0;
    for (const struct dirent *file; (file = readdir(folder));)
        if (file->d_name[0] != '.' && n++ % 2)
            flip_bit(scratch_path("a/cache/entries/%s", file->d_name).text, 90);
    closedir(folder);
    assert_rerun(cache.text, expected, false);
    assert_rerun(cache.text, expected, true);
    free(expected);
}

static void leave_home(void)
{
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", "/dev/null", 1);
}

static void limit_file_size(void)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50000, 50000});
}

TEST(a_cache_that_cannot_be_used_costs_only_a_note)
{
    ASSERT_ENDS(ANALYSE((program_setup){.prepare = leave_home}, "--only", "tree"), 0,
                "not kept for next time: cannot make /dev/null");
    ASSERT_ENDS(ANALYSE((program_setup){.prepare = limit_file_size}, "--only", "tree"), 0,
                "not kept for next time: cannot write");
    ck_assert(mkdir(scratch_path("entries").text, 0700) == 0 &&
              chmod(scratch_path("entries").text, 0777) == 0);
    ASSERT_ENDS(ANALYSE((program_setup){0}, "--only", "tree", "--cache", scratch_path(".").text), 0,
                "only you can write to");
}
