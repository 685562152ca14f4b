#include "tests/io/truth.h"

#include <stdlib.h>
#include <string.h>

static test_path write_list(const char *name, const char *text)
{
    const test_path path = scratch_path("%s", name);
    write_text_file(path.text, text);
    return path;
}

static void assert_kept(ds_source source, const char *ids, const char *note)
{
    ds_dataset *data = must_load_source(source);
    ds_text found = {0};
    for (size_t i = 0; i < data->samples.n; i++)
        ds_text_printf(&found, "%s ", data->samples.ids.at[i]);
    ck_assert_str_eq(ds_text_string(&found), ids);
    assert_noted(data, note);
    assert_truth(data);
    ds_text_free(&found);
    ds_dataset_free(data);
}

TEST(any_subset_has_the_true_calls)
{
    const truth_cut cut = {.n_samples = 16500, .n_markers = 5};
    const test_path files[] = {write_truth_bed("x", cut), write_truth_vcf("x.vcf", cut)};
    static const size_t steps[] = {2, 7, 129, 8200};
    for (size_t t = 0; t < 4 * DS_COUNT(steps); t++) {
        const size_t step = steps[t / 4];
        ds_text list = {0};
        size_t n = 0;
        for (size_t i = t % 3; i < cut.n_samples; i += step + i % 3, n++)
            ds_text_printf(&list, "s%zu\n", i);
        const test_path path = write_list("list", list.bytes);
        ds_source source = {PATHS(files[t % 2].text)};
        *(t & 2 ? &source.keep : &source.remove) = path.text;
        ds_dataset *data = must_load_source(source);
        ck_assert_uint_eq(data->samples.n, t & 2 ? n : cut.n_samples - n);
        ck_assert_uint_eq(ds_samples_in_files(&data->samples), cut.n_samples);
        const size_t last = data->samples.n - 1;
        ck_assert_uint_eq(ds_sample_place(&data->samples, last),
                          strtoul(data->samples.ids.at[last] + 1, NULL, 10));
        assert_truth(data);
        ds_dataset_free(data);
        ds_text_free(&list);
    }
}

TEST(lists_name_samples_populations_or_pairs)
{
    const test_path bed = write_truth_bed("x", (truth_cut){.n_samples = 7, .n_markers = 3});
    static const char *const lists[][3] = {
        {"p1\ns0\n", "s0 s1 s4 ", "3 of the 7"},
        {"\xef\xbb\xbfPopulation\r\n\r\n\"p2\",\r\n", "s2 s5 ", "2 of the 7"},
        {"#FID IID\np0 s3\np1  s1\np0 s2\n", "s1 s3 ", "'p0 s2'"},
        {"0\ts3\n0\ts6\n", "s3 s6 ", "2 of"},
        {"s3,north\ns6,south\n# s1\n", "s3 s6 ", "2 of"},
        {"s1\nP2\n", "s1 ", "'P2' (did you mean 'p2'?)"}};
    for (size_t l = 0; l < DS_COUNT(lists); l++)
        assert_kept((ds_source){PATHS(bed.text), .keep = write_list("list", lists[l][0]).text},
                    lists[l][1], lists[l][2]);
    assert_kept((ds_source){PATHS(bed.text), .keep = write_list("in", "p0").text,
                            .remove = write_list("out", "s3").text},
                "s0 s6 ", "2 are left");
}

TEST(lists_see_the_populations_of_the_table)
{
    const test_path vcf = write_truth_vcf("x.vcf", (truth_cut){.n_samples = 4, .n_markers = 3});
    const test_path keep = write_list("keep", "Rio Alto\n");
    const test_path table =
        write_list("t.csv", "id,pop,lat\ns3,Rio Alto,3.5\ns1,Rio Alto,1\ns0,Fen,0\n");
    ds_dataset *data =
        must_load_source((ds_source){PATHS(vcf.text), .pops = table.text, .keep = keep.text});
    ck_assert_uint_eq(data->samples.pops.levels.n, 1);
    ck_assert_double_eq(data->samples.columns[0].numbers[1], 3.5);
    ck_assert_ptr_null(strstr(data->notes.bytes, "without a population"));
    ds_dataset_free(data);
    const test_path bare = write_list("ind2pop", "Fen\nRio Alto\nRio Alto\nRio Alto\n");
    assert_kept((ds_source){PATHS(vcf.text), .pops = bare.text, .keep = keep.text}, "s1 s2 s3 ",
                "in sample order");
}

TEST(lists_that_leave_nobody_or_are_ambiguous_are_refused)
{
    const test_path bed = write_truth_bed("x", (truth_cut){.n_samples = 6, .n_markers = 3});
    assert_source_refused((ds_source){PATHS(bed.text), .keep = write_list("l", "S1").text},
                          "did you mean 's1'");
    assert_source_refused(
        (ds_source){PATHS(bed.text), .remove = write_list("l", "p0\np1\np2").text},
        "nobody is left");
    assert_source_refused((ds_source){PATHS(bed.text), .keep = write_list("l", "s1").text,
                                      .pops = write_list("t", "s0 s1\ns1 Fen\ns2 s1").text},
                          "both a sample and a population");
}
