/* Each file in targets/ defines `fuzzed`, and is linked with the harness and libFuzzer.
 *
 * The harness cuts the fuzzer's bytes at each FUZZ_NEXT, saves the parts as the target's files, and
 * reads them. The reader must give sound data or refuse the input with a message. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "core/io/load.h"

#define FUZZ_NEXT "@@@@"
#define FUZZ_SEED(literal)                                                                         \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

enum { FUZZ_MAX_FILES = 4, FUZZ_MAX_SEEDS = 8 };

typedef struct {
    const char *bytes;
    size_t length;
} fuzz_bytes;

typedef struct {
    const char *files[FUZZ_MAX_FILES]; /* names; those past the last part are absent */
    fuzz_bytes seeds[FUZZ_MAX_SEEDS];  /* each must be read without error */
    /* Gets the files' paths. If NULL, the first is opened with fuzz_load. */
    ds_status (*read)(const char *const *paths, ds_task *task);
} fuzz_target;

extern const fuzz_target fuzzed;

/* ds_load, and a check of all that dataset.h and geno.h promise. */
ds_status fuzz_load(const ds_source *source, ds_task *task);

#define FUZZ_ASSERT(claim) ((claim) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #claim))
_Noreturn void fuzz_fail(const char *file, int line, const char *claim);

#endif
