#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static ds_text path_texts[FUZZ_MAX_FILES];
static const char *paths[FUZZ_MAX_FILES + 1];

void fuzz_fail(const char *file, int line, const char *claim)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, claim);
    abort();
}

static void save(const char *path, fuzz_bytes content)
{
    FILE *file = fopen(path, "wb");
    FUZZ_ASSERT(file && fwrite(content.bytes, 1, content.length, file) == content.length);
    FUZZ_ASSERT(fclose(file) == 0);
}

static void save_parts(fuzz_bytes rest)
{
    for (size_t f = 0; paths[f]; f++) {
        remove(paths[f]);
        if (!rest.bytes)
            continue;
        const char *cut =
            paths[f + 1] ? memmem(rest.bytes, rest.length, FUZZ_NEXT, strlen(FUZZ_NEXT)) : NULL;
        const size_t length = cut ? (size_t)(cut - rest.bytes) : rest.length;
        save(paths[f], (fuzz_bytes){rest.bytes, length});
        rest.bytes = cut ? cut + strlen(FUZZ_NEXT) : NULL;
        rest.length -= cut ? length + strlen(FUZZ_NEXT) : 0;
    }
}

/* Inputs are small, so running out of memory means that a reader believed a claimed size. */
static void try_input(fuzz_bytes input, bool must_pass)
{
    ds_task task = {0};
    save_parts(input);
    const ds_source source = {.n_paths = 1, .paths = paths};
    const ds_status status = fuzzed.read ? fuzzed.read(paths, &task) : fuzz_load(&source, &task);
    const bool as_expected = status == DS_OK || (!must_pass && status != DS_ENOMEM);
    if (!as_expected)
        fprintf(stderr, "%s\n", task.message);
    FUZZ_ASSERT(as_expected);
    FUZZ_ASSERT(status == DS_OK || task.message[0]);
    ds_text_free(&task.notes);
}

/* The files go in PROGRAM.files and the seeds in PROGRAM.corpus. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    FUZZ_ASSERT(*argc > 0);
    const char *program = (*argv)[0];
    static const char *const folders[] = {"files", "corpus"};
    ds_text path = {0};
    for (size_t i = 0; i < DS_COUNT(folders); i++) {
        ds_text_clear(&path);
        ds_text_printf(&path, "%s.%s", program, folders[i]);
        mkdir(ds_text_string(&path), 0777);
    }
    for (size_t f = 0; f < FUZZ_MAX_FILES && fuzzed.files[f]; f++) {
        ds_text_printf(&path_texts[f], "%s.files/%s", program, fuzzed.files[f]);
        paths[f] = ds_text_string(&path_texts[f]);
    }
    for (size_t s = 0; s < FUZZ_MAX_SEEDS && fuzzed.seeds[s].bytes; s++) {
        try_input(fuzzed.seeds[s], true);
        ds_text_clear(&path);
        ds_text_printf(&path, "%s.corpus/seed-%zu", program, s);
        save(ds_text_string(&path), fuzzed.seeds[s]);
    }
    ds_text_free(&path);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    try_input((fuzz_bytes){(const char *)bytes, length}, false);
    return 0;
}
