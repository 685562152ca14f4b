/* Files cut from one endless table of known, phased genotypes. */
#ifndef TESTS_IO_TRUTH_H
#define TESTS_IO_TRUTH_H

#include "tests/io/loading.h"

/* How a marker is written. */
typedef struct {
    const char *chrom; /* NULL leaves it out */
    size_t position;
    char ref, alt;
    bool swapped; /* REF is the true table's counted allele */
} truth_site;

typedef struct {
    size_t first_sample, n_samples, first_marker, n_markers;
    bool reversed;                                 /* the samples' order */
    void (*edit)(size_t marker, truth_site *site); /* may be NULL */
} truth_cut;

/* Sample i is "s<i>". Marker m is "rs<m>" at 1:100(m + 1), and A/T if m % 5 is 0, or else A/G. */
test_path write_truth_vcf(const char *name, truth_cut cut);
/* The same as PREFIX.bed, with sample i in population "p<i % 3>". */
test_path write_truth_bed(const char *prefix, truth_cut cut);

/* Every call and phase is that of the table, going by the IDs of samples and markers. */
void assert_truth(const ds_dataset *data);

/* On three threads. */
ds_dataset *must_load_source(ds_source source);
void assert_source_refused(ds_source source, const char *cause);

#define PATHS(...) .paths = (const char *const[]){__VA_ARGS__}, .n_paths = N_OF(__VA_ARGS__)
#define MERGED(...) .merged = (const char *const[]){__VA_ARGS__}, .n_merged = N_OF(__VA_ARGS__)
#define N_OF(...) (sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *))

#endif
