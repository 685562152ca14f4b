#include "tests/fuzz/fuzz.h"

#define HEADER "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
#define RECORDS "1\t1\t.\tA\tC\t.\t.\t.\tGT\t0/1\t1/1\n1\t2\t.\tA\tCC\t.\t.\t.\tGT\t0/1\t0/0\n"
#define COHORT FUZZ_NEXT HEADER RECORDS

static ds_status read_run(const char *const *paths, ds_task *task)
{
    const ds_status alone = fuzz_load(&(ds_source){.n_paths = 2, .paths = paths}, task);
    return alone == DS_ENOMEM ? alone : fuzz_load(&(ds_source){.n_paths = 3, .paths = paths}, task);
}

const fuzz_target fuzzed = {
    .files = {"x.2.Q", "x.2.P", "x.vcf"},
    .seeds = {FUZZ_SEED("0.25 0.75\r\n1e-05  0.99999" FUZZ_NEXT "0.7 0.8\n0.1 0.2\n" COHORT),
              FUZZ_SEED("NA NA\n0.33 0.66\n" FUZZ_NEXT "0.1 0.1\n" COHORT)},
    .read = read_run,
};
