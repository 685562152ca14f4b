#include "tests/fuzz/fuzz.h"

#define PSAM "#FID IID PAT MAT SEX pop age\nf a 0 0 1 Fen 3\nf b 0 0 2 Fen NA\ng a a b NA Bay 4\n"
#define TWO_VARIANTS "##x\n#CHROM POS ID REF ALT CM\n1 10 u A C 0.5\n1 20 v G T 1\n"

/* Variable width with records of types 0x10, 0x11, 0x13, 0x0c and 0x42; fixed; fixed with dosage.
 */
const fuzz_target fuzzed = {
    .files = {"x.pgen", "x.pvar", "x.psam"},
    .seeds = {FUZZ_SEED("\x6c\x1b\x10\5\0\0\0\3\0\0\0\x44\x1e\0\0\0\0\0\0\0"
                        "\x10\x11\x13\x0c\x42\2\7\4\2\7"
                        "\x24\2"
                        "\1\5\1\1\2\7\1"
                        "\1\1\3\4"
                        "\0\xff"
                        "\0\0\0\0\0\0\0" FUZZ_NEXT TWO_VARIANTS
                        "2 5 w A C 0\n2 6 x A C,G 0\n2 7 y A . 0\n" FUZZ_NEXT PSAM),
              FUZZ_SEED("\x6c\x1b\2\2\0\0\0\3\0\0\0\xc0\1\x24\x1b" FUZZ_NEXT TWO_VARIANTS FUZZ_NEXT
                        "#IID PHENO1\na Fen\nb -9\nc NONE\n"),
              FUZZ_SEED("\x6c\x1b\3\1\0\0\0\1\0\0\0\x40\1\0\x41" FUZZ_NEXT "1 u 0 10 A C" FUZZ_NEXT
                        "f a 0 0 1 2")},
};
