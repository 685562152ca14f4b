#include "tests/fuzz/fuzz.h"

#define SPECTRUM                                                                                   \
    "axes\t1\naxis\teigenvalue\texplained\ttw\tp\tsingular\tshrinkage\n1\t2\t0.5\tNA\t0.1\t3\t0."  \
    "9\n"
#define POPULATION_COLUMNS "population\tsamples\tPC1\tcov1.1"
#define MARKER_COLUMNS "id\tchrom\tposition\tcounted\tother\tfrequency\tscale\tPC1"

static ds_status place(const char *const *paths, ds_task *task)
{
    return fuzz_load(&(ds_source){.n_paths = 1, .paths = paths + 1, .place_on = paths[0]}, task);
}

#define COHORT                                                                                     \
    FUZZ_NEXT "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\n"   \
              "1\t1\trs1\tA\tC\t.\t.\t.\tGT\t0/1\n1\t2\trs2\tA\tG\t.\t.\t.\tGT\t0/0\n"

const fuzz_target fuzzed = {
    .files = {"x.axes", "x.vcf"},
    .seeds = {FUZZ_SEED("demescope-axes\t1\n# note\nfitted\t5\nk\t2\n" SPECTRUM
                        "populations\t1\n" POPULATION_COLUMNS "\tK2.1\tK2.2\n"
                        "A\t3\t0.1\t0.01\t0.2\t0.8\nmarkers\t2\n" MARKER_COLUMNS "\tK2.1\tK2.2\n"
                        "rs1\tchr1\t1\tA\tC\t0.5\t2\t0.6\t0.1\t0.9\n"
                        "rs2\t1\t2\tC\tT\t0.2\t2.5\t-0.8\t0\t1\nend\n" COHORT),
              FUZZ_SEED("demescope-axes\t1\r\nfitted\t5\r\nk\r\n" SPECTRUM
                        "populations\t0\n" POPULATION_COLUMNS "\nmarkers\t1\n" MARKER_COLUMNS
                        "\n.\t1\t1\tC\tA\t0.5\t2\t1\nend" COHORT)},
    .read = place,
};
