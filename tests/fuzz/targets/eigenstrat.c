#include "tests/fuzz/fuzz.h"

#define TABLES                                                                                     \
    FUZZ_NEXT "u 1 0.1 10 A C\nv 90 0 20 G X\n" FUZZ_NEXT "a M Fen\nb F Ignore\n# c\nc U Bay\n"
#define ZEROS "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

/* Text, packed by SNP, packed by sample. */
const fuzz_target fuzzed = {
    .files = {"x.geno", "x.snp", "x.ind"},
    .seeds = {FUZZ_SEED("012\n902\n" TABLES),
              FUZZ_SEED("GENO  3  2 ab 1\0" ZEROS "sixteen bytes .." ZEROS
                        "and sixteen more" ZEROS TABLES),
              FUZZ_SEED("TGENO 3  2 ab 1\0" ZEROS "\x10\xb0\x60" TABLES)},
};
