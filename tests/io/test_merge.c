#include "tests/io/truth.h"

#include <string.h>

typedef void edit_fn(size_t marker, truth_site *site);

static test_path write_first(void)
{
    return write_truth_vcf("a.vcf", (truth_cut){0, 70, 0, .n_markers = 600});
}

static test_path write_second(edit_fn *edit)
{
    return write_truth_vcf("b.vcf", (truth_cut){70, 61, 100, 600, true, edit});
}

static void assert_merged(edit_fn *edit, ds_merge_counts expected, const char *note)
{
    ds_dataset *data =
        must_load_source((ds_source){PATHS(write_first().text), MERGED(write_second(edit).text)});
    expected.files = 1;
    ck_assert_msg(memcmp(&data->merged, &expected, sizeof expected) == 0, "%s", data->notes.bytes);
    ck_assert(data->markers.n == expected.shared && data->samples.n == 131);
    ck_assert_ptr_nonnull(data->geno.phase_slabs);
    assert_noted(data, note);
    assert_truth(data);
    ds_dataset_free(data);
}

static void swap_some(size_t marker, truth_site *site)
{
    site->chrom = "chr01";
    site->swapped = marker % 4 == 0;
    if (marker == 101)
        site->alt = 'C';
}

static void flip_some(size_t marker, truth_site *site)
{
    site->swapped = marker % 4 == 0;
    if (marker % 2 == 0) {
        site->ref = 'T';
        site->alt = site->alt == 'G' ? 'C' : 'A';
    }
}

static void flip_only_ambiguous(size_t marker, truth_site *site)
{
    if (marker % 5 == 0)
        flip_some(marker, site);
    site->swapped = false;
}

static void repeat_positions(size_t marker, truth_site *site)
{
    if (marker == 601) /* as from splitting a multi-allelic site */
        *site = (truth_site){"1", 10200, 'A', 'C', false};
    if (marker == 602)
        site->position = 10300;
}

TEST(swaps_and_flips_are_undone_and_ambiguous_snps_need_agreeing_strands)
{
    assert_merged(swap_some, (ds_merge_counts){.shared = 499, .swapped = 125, .mismatched = 1},
                  "Kept 100 SNPs");
    assert_merged(
        flip_some,
        (ds_merge_counts){.shared = 400, .swapped = 100, .flipped = 200, .ambiguous = 100},
        "differ in strand");
    assert_merged(flip_only_ambiguous, (ds_merge_counts){.shared = 400, .ambiguous = 100},
                  "their frequencies");
    assert_merged(repeat_positions, (ds_merge_counts){.shared = 499, .repeated = 1}, "repeated");
}

static void shift_most(size_t marker, truth_site *site)
{
    site->position += marker == 101 ? 0 : 7;
}

static void rename_chromosome(size_t marker, truth_site *site)
{
    (void)marker;
    site->chrom = "NC_000001";
}

TEST(another_build_is_explained)
{
    const test_path first = write_first();
    assert_source_refused((ds_source){PATHS(first.text), MERGED(write_second(shift_most).text)},
                          "another genome build");
    assert_source_refused(
        (ds_source){PATHS(first.text), MERGED(write_second(rename_chromosome).text)},
        "NC_000001:10100");
}

TEST(an_unknown_allele_is_taken_from_the_other_file)
{
    const test_path bed = scratch_path("a.bed");
    write_bytes(bed.text, "\x6c\x1b\x01\x03\x03\x03\x03", 7);
    write_text_file(scratch_path("a.fam").text, "0 a 0 0 0 -9\n");
    write_text_file(scratch_path("a.bim").text,
                    "1 w 0 1 0 G\n1 x 0 2 0 G\n1 y 0 3 0 G\n1 z 0 4 0 G\n");
    const test_path vcf = write_vcf("b", "1 1 . G A . . . GT 1/1\n1 2 . A G . . . GT 1/1\n"
                                         "1 3 . T C . . . GT 0/0\n1 4 . G C . . . GT 0/0\n");
    ds_dataset *data = must_load_source((ds_source){PATHS(bed.text), MERGED(vcf.text)});
    ck_assert(data->markers.n == 3 && data->merged.ambiguous == 1);
    for (size_t m = 0; m < 3; m++) {
        ck_assert(data->markers.at[m].counted == 'A' && data->markers.at[m].other == 'G');
        assert_calls(data, m, m == 1 ? "00" : "02");
    }
    ds_dataset_free(data);
}

TEST(each_file_keeps_its_samples_and_labels)
{
    const test_path mine = write_truth_vcf("mine.vcf", (truth_cut){0, 2, 0, .n_markers = 200});
    const test_path panel = write_truth_bed("panel", (truth_cut){0, 9, 0, .n_markers = 200});
    const test_path more = write_truth_vcf("more.vcf", (truth_cut){20, 2, 50, .n_markers = 200});
    const test_path table = scratch_path("t.tsv"), keep = scratch_path("keep");
    write_text_file(table.text, "id\tpop\tage\ns20\tCave\t9\ns21\tCave\t7\n");
    write_text_file(keep.text, "p1\n");
    ds_dataset *data = must_load_source((ds_source){PATHS(mine.text), MERGED(panel.text, more.text),
                                                    .pops = table.text, .keep = keep.text});
    const ds_samples *samples = &data->samples;
    ck_assert(samples->n == 7 && data->markers.n == 150 && samples->n_columns == 2);
    ck_assert_str_eq(samples->ids.at[2], "s1:2");
    ck_assert_str_eq(ds_factor_label(&samples->pops, 2), "p1");
    ck_assert_str_eq(ds_factor_label(&samples->pops, 6), "Cave");
    ck_assert_str_eq(samples->columns[0].name, "source file");
    ck_assert_str_eq(ds_factor_label(&samples->columns[0].values, 4), panel.text);
    ck_assert_double_eq(samples->columns[1].numbers[6], 7);
    ck_assert_uint_eq(ds_sample_place(samples, 6), 12);
    ck_assert_ptr_null(strstr(data->notes.bytes, "name no sample"));
    assert_truth(data);
    ds_dataset_free(data);
}
