#include "tests/io/loading.h"

#include "core/base/pool.h"

#include <stdio.h>
#include <string.h>

ds_status try_load(const char *path, const char *pops, ds_task *task, ds_dataset **data)
{
    const ds_source source = {.n_paths = 1, .paths = &path, .pops = pops};
    task->pool = ds_pool_new(3);
    const ds_status status = ds_load(&source, task, data);
    ds_pool_free(task->pool);
    task->pool = NULL;
    return status;
}

ds_dataset *must_load(const char *path, const char *pops)
{
    ds_task task = {0};
    ds_dataset *data = NULL;
    ASSERT_OK(try_load(path, pops, &task, &data), &task);
    return data;
}

void assert_refused(const char *path, const char *pops, const char *cause)
{
    ds_task task = {0};
    ds_dataset *data = NULL;
    ck_assert_msg(try_load(path, pops, &task, &data) == DS_EINPUT, "not refused: %s", cause);
    ck_assert_ptr_null(data);
    ck_assert_msg(strstr(task.message, cause), "'%s' lacks '%s'", task.message, cause);
    ck_assert_ptr_nonnull(strstr(task.message, pops ? pops : scratch_path("%s", "").text));
}

void assert_noted(const ds_dataset *data, const char *words)
{
    const char *notes = ds_text_string(&data->notes);
    ck_assert_msg(strstr(notes, words), "'%s' lacks '%s'", notes, words);
}

void assert_calls(const ds_dataset *data, size_t marker, const char *calls)
{
    ck_assert_uint_eq(data->samples.n, strlen(calls));
    for (size_t i = 0; calls[i]; i++)
        ck_assert_int_eq("012."[ds_geno_call(&data->geno, marker, i)], calls[i]);
}

void write_bytes(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, length, file) == length);
    ck_assert(fclose(file) == 0);
}

test_path write_vcf(const char *samples, const char *records)
{
    ds_text text = {0};
    ds_text_printf(&text,
                   "##fileformat=VCFv4.2\n##contig=<ID=2>\n##contig=<ID=1>\n##contig=<ID=X>\n"
                   "##INFO=<ID=DP,Number=1,Type=Integer,Description=\"not \\\",ID=GT,\">\n"
                   "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"\">\n"
                   "##FORMAT=<ID=DP,Number=1,Type=Integer,Description=\"\">\n"
                   "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t%s\n",
                   samples);
    for (; *records; records++)
        ds_text_append(&text, *records == ' ' ? "\t" : records, 1);
    const test_path path = scratch_path("cohort.vcf");
    write_text_file(path.text, ds_text_string(&text));
    ds_text_free(&text);
    return path;
}
