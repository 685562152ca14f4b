#include "tests/io/truth.h"
#include "tests/support/program.h"

#include <stdlib.h>

static void put_on_scaffolds(size_t marker, truth_site *site)
{
    static char name[32];
    snprintf(name, sizeof name, "scaffold_%zu", marker / 40);
    site->chrom = name;
}

/* Enough for several BGZF blocks and chunks, with names that need care. */
static test_path convert_awkward(const char *name)
{
    const test_path bed =
        write_truth_bed("in", (truth_cut){0, 70, 0, 1200, false, put_on_scaffolds});
    static const char *const pops[] = {"Rio Alto", "Rio_Alto", "Ignore", "#1 \"best\"", "NA"};
    static const char *const tails[] = {" b", "_b_c", "/\xc3\xa9", "",
                                        "-0123456789012345678901234567890123456789"};
    ds_text fam = {0};
    for (size_t i = 0; i < 70; i++)
        ds_text_printf(&fam, "0\ts%zu%s\t0\t0\t0\t%s\n", i, tails[i % 5], pops[i % 5]);
    write_text_file(scratch_path("in.fam").text, fam.bytes);
    ds_text_free(&fam);
    const test_path out = scratch_path("%s", name);
    ASSERT_ENDS(RUN("convert", bed.text, "-o", out.text, "--threads", "3"), 0, "1,200 SNPs");
    return out;
}

static void assert_file_is_true(const char *name, size_t n_samples, size_t n_markers)
{
    ds_dataset *data = must_load(scratch_path("%s", name).text, NULL);
    ck_assert(data->samples.n == n_samples && data->markers.n == n_markers);
    assert_truth(data);
    ds_dataset_free(data);
}

/* Runs `script` in the scratch folder. False, after saying so, if `program` is not installed. */
static bool run_peer(const char *program, const char *script)
{
    const program_result result =
        RUN_WITH((program_setup){.program = "/bin/sh"}, "-c",
                 "command -v \"$1\" || exit 77; cd \"$2\" && eval \"$3\" >&2", "sh", program,
                 scratch_path("%s", "").text, script);
    if (result.status == 77)
        fprintf(stderr, "Skipping a check: %s is not installed\n", program);
    else
        ASSERT_ENDS(result, 0, "");
    return result.status == 0;
}

TEST(plink_reads_what_is_written)
{
    convert_awkward("out.bed");
    convert_awkward("out.vcf.gz");
    static const char *const peers[][2] = {
        {"plink1.9", "plink1.9 --bfile out --aec --keep-allele-order --make-bed --out back"},
        {"plink1.9", "plink1.9 --vcf out.vcf.gz --const-fid --vcf-idspace-to + --aec "
                     "--keep-allele-order --make-bed --out back"},
        {"plink2", "plink2 --bfile out --allow-extra-chr --make-bed --out back"},
        {"plink2",
         "plink2 --vcf out.vcf.gz --vcf-idspace-to + --allow-extra-chr --make-bed --out back"}};
    for (size_t p = 0; p < DS_COUNT(peers); p++)
        if (run_peer(peers[p][0], peers[p][1]))
            assert_file_is_true("back.bed", 70, 1200);
}

TEST(bcftools_reads_and_indexes_what_is_written)
{
    convert_awkward("out.vcf.gz");
    if (run_peer("bcftools",
                 "bcftools index out.vcf.gz && bcftools view -Ob -o back.bcf out.vcf.gz"))
        assert_file_is_true("back.bcf", 70, 1200);
}

TEST(convertf_reads_what_is_written)
{
    convert_awkward("out.geno");
    write_text_file(scratch_path("par").text,
                    "genotypename: out.geno\nsnpname: out.snp\nindivname: out.ind\n"
                    "outputformat: PACKEDPED\ngenotypeoutname: back.bed\n"
                    "snpoutname: back.bim\nindivoutname: back.fam\n");
    if (run_peer("convertf", "convertf -p par"))
        assert_file_is_true("back.bed", 70, 1200);
}

TEST(merging_agrees_with_plink)
{
    const test_path a = write_truth_bed("a", (truth_cut){10, 40, 0, .n_markers = 300});
    const test_path b = write_truth_bed("b", (truth_cut){50, 33, 0, .n_markers = 300});
    ASSERT_ENDS(RUN("convert", a.text, "--merge", b.text, "-o", scratch_path("ours.bed").text), 0,
                "300 shared SNPs");
    assert_file_is_true("ours.bed", 73, 300);
    ASSERT_HAS(RUN("info", a.text, "--merge", b.text).out, "merge_flipped\t0\n");
    run_peer("plink1.9", "plink1.9 --bfile b --make-bed --out minor && plink1.9 --bfile a --bmerge "
                         "minor --indiv-sort 0 --keep-allele-order --make-bed --out theirs && "
                         "cmp ours.bed theirs.bed");
}

TEST(vcf_keeps_names_populations_phase_and_haploid_calls)
{
    const test_path out = convert_awkward("out.vcf.gz");
    ds_dataset *data = must_load(out.text, scratch_path("out.vcf.gz.pops.tsv").text);
    ck_assert_str_eq(data->samples.ids.at[0], "s0 b");
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 3), "#1 \"best\"");
    assert_truth(data);
    ds_dataset_free(data);

    const test_path in =
        write_vcf("a\tb\tc", "1 5 x A G . . . GT 1|0 1 .\n1 6 y A C . . . GT 0|1 . 1|1\n");
    ASSERT_ENDS(RUN("convert", in.text, "-o", scratch_path("small.vcf").text), 0, "");
    char *text = read_text_file(scratch_path("small.vcf").text);
    ASSERT_HAS(
        text, "1\t5\tx\tA\tG\t.\t.\t.\tGT\t1|0\t1\t./.\n1\t6\ty\tA\tC\t.\t.\t.\tGT\t0|1\t.\t1|1\n");
    free(text);
    ASSERT_ENDS(RUN("convert", in.text, "-o", scratch_path("small.str").text), 0, "NUMLOCI 2");
    text = read_text_file(scratch_path("small.str").text);
    ck_assert_str_eq(text, "x y\na 0 3 1\na 0 1 2\nb 0 3 -9\nb 0 3 -9\nc 0 -9 2\nc 0 -9 2\n");
    free(text);
}

TEST(convert_replaces_only_its_own_files)
{
    const test_path out = convert_awkward("out.bed"), in = scratch_path("in.bed");
    ASSERT_ENDS(RUN("convert", in.text, "-o", out.text), 0, "Wrote");
    ASSERT_ENDS(RUN("convert", in.text, "-o", in.text), 1, "will not replace");
    ASSERT_ENDS(RUN("convert", out.text, "-o", out.text), 1, "it is an input");
    write_text_file(scratch_path("out.fam").text, "edited\n");
    ASSERT_ENDS(RUN("convert", in.text, "-o", out.text), 1, "has changed");
    ASSERT_ENDS(RUN("convert", in.text, "-o", scratch_path("out.ped").text), 2, ".vcf.gz");
}
