#include "tests/io/truth.h"

#include <string.h>

static void put_on_x(size_t marker, truth_site *site)
{
    (void)marker;
    site->chrom = "chrX";
}

TEST(files_join_by_sample_id_in_any_format_and_order)
{
    const test_path a = write_truth_vcf("a.vcf", (truth_cut){0, 131, 0, .n_markers = 300});
    const test_path b = write_truth_vcf("b.vcf", (truth_cut){0, 131, 300, 50, .reversed = true});
    const test_path c = write_truth_bed("c", (truth_cut){0, 131, 350, 270, .reversed = true});
    const test_path x = write_truth_bed("d", (truth_cut){0, 131, 700, .n_markers = 1});
    write_text_file(scratch_path("d.bim").text, "X rs700 0 5 A G\n");
    const test_path x2 = write_truth_vcf("x.vcf", (truth_cut){0, 131, 800, 9, false, put_on_x});

    ds_dataset *data = must_load_source((ds_source){PATHS(x.text, a.text, x2.text, b.text)});
    ck_assert_uint_eq(data->markers.n, 350);
    ck_assert_ptr_nonnull(data->geno.phase_slabs);
    assert_noted(data, "Set aside 10 SNPs");
    assert_truth(data);
    ds_dataset_free(data);

    const test_path out = scratch_path("out");
    write_text_file(out.text, "s0\ns64\n");
    data = must_load_source((ds_source){PATHS(a.text, c.text, b.text), .remove = out.text});
    ck_assert(data->markers.n == 620 && data->samples.n == 129 && !data->geno.phase_slabs);
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 0), "p1");
    ck_assert_str_eq(data->format, "mixed");
    assert_truth(data);
    ds_dataset_free(data);
}

TEST(other_samples_and_repeats_are_refused)
{
    const test_path a = write_truth_bed("a", (truth_cut){0, 6, 0, .n_markers = 10});
    const test_path more = write_truth_vcf("more.vcf", (truth_cut){0, 7, 10, .n_markers = 10});
    const test_path over = write_truth_vcf("over.vcf", (truth_cut){0, 6, 9, .n_markers = 10});
    assert_source_refused((ds_source){PATHS(a.text, more.text)}, "extra ('s6')");
    assert_source_refused((ds_source){PATHS(more.text, a.text)}, "missing ('s6')");
    assert_source_refused((ds_source){PATHS(a.text, over.text)}, "'rs9' at 1:1000");
    assert_source_refused((ds_source){PATHS(a.text, a.text)}, "named twice");
    assert_source_refused((ds_source){PATHS(a.text), MERGED(scratch_path("a").text)},
                          "named twice");
    ds_dataset *data = must_load_source((ds_source){PATHS(a.text, scratch_path("a.bim").text)});
    ck_assert_uint_eq(data->markers.n, 10);
    ds_dataset_free(data);
}
