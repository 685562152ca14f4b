/* Everything that was opened: samples, markers and genotypes. Immutable once loaded. */
#ifndef DS_GENO_DATASET_H
#define DS_GENO_DATASET_H

#include "core/base/text.h"
#include "core/geno/geno.h"
#include "core/geno/imports.h"

enum { DS_NO_LEVEL = -1 };

/* A category for each sample. Every level is used, and levels come in order of first appearance. */
typedef struct {
    ds_names levels;
    int32_t *of; /* index into `levels`, or DS_NO_LEVEL */
} ds_factor;

/* From a label for each of n samples; NULL and "" mean none. Returns false without memory. */
DS_MUST_CHECK bool ds_factor_init(ds_factor *factor, const char *const *labels, size_t n);
DS_MUST_CHECK bool ds_factor_from_strings(ds_factor *factor, const ds_strings *labels);
const char *ds_factor_label(const ds_factor *factor, size_t sample); /* NULL for none */
void ds_factor_free(ds_factor *factor);

/* A further column of the sample table, such as region, plate or latitude. */
typedef struct {
    char *name;
    ds_factor values;
    double *numbers; /* NULL unless every value is a number; NaN where there is none */
} ds_column;

/* Text is kept as read: show it through ds_text_append_plain. */
typedef struct {
    size_t n;
    ds_names ids;          /* ids.at[i] is sample i */
    ds_strings fids;       /* PLINK family IDs for keep lists; empty for other formats */
    uint8_t *with_family;  /* whether the ID was made as FID_IID; may be NULL */
    ds_factor pops;        /* `of` is never NULL */
    uint8_t *ploidy;       /* 1 or 2, as the file gives it; QC detects pseudo-haploids */
    uint8_t *is_reference; /* NULL without --reference */
    size_t n_columns;
    ds_column *columns;
    uint32_t *place; /* see below; NULL if nobody was left out or merged */
    size_t n_in_files;
} ds_samples;

/* A sample's place among those of the files before --keep and --remove, and how many those are.
 * Merged files count on from the data. */
static inline size_t ds_sample_place(const ds_samples *samples, size_t sample)
{
    return samples->place ? samples->place[sample] : sample;
}

static inline size_t ds_samples_in_files(const ds_samples *samples)
{
    return samples->place ? samples->n_in_files : samples->n;
}

const char *ds_sample_iid(const ds_samples *samples, size_t sample); /* as its file has it */

void ds_samples_free(ds_samples *samples); /* leaves {0} */

typedef struct {
    int64_t position; /* base pairs; 0 if unknown */
    float morgans;    /* 0 if unknown */
    int32_t chrom;    /* index into `chroms` */
    uint32_t record;  /* its place among the file's variants, skipped ones too */
    char counted, other;
} ds_marker;

/* Autosomal biallelic SNPs, in the order of the files. */
typedef struct {
    size_t n, capacity;
    size_t n_records; /* variants in the file; 0 if there were several files */
    ds_marker *at;
    ds_strings ids;
    ds_names chroms;
} ds_markers;

/* Keeps the `n` markers at these ascending places. Returns false without memory. */
DS_MUST_CHECK bool ds_markers_keep(ds_markers *markers, const uint32_t *places, size_t n);

/* What --merge made of the markers at shared sites, summed over the merged files. */
typedef struct {
    size_t files;
    size_t shared, swapped, flipped;        /* kept */
    size_t ambiguous, mismatched, repeated; /* dropped */
} ds_merge_counts;

/* core/store/snapshot.c lists every member. */
typedef struct {
    char *name;       /* the first file, without its folder */
    char format[40];  /* such as "PLINK bed" */
    ds_strings files; /* the path of every file that was read, companions and labels too */
    ds_samples samples;
    ds_markers markers;
    ds_geno geno;
    ds_merge_counts merged;
    ds_imports imports;
    ds_text notes; /* a line each: what was skipped, guessed or unmatched */
} ds_dataset;

/* Other programs' results open without them. */
static inline bool ds_has_genotypes(const ds_dataset *data)
{
    return data->markers.n > 0;
}

/* A second, different format makes it "mixed". */
void ds_dataset_set_format(ds_dataset *data, const char *name);

void ds_dataset_free(ds_dataset *data); /* accepts NULL and half-built data sets */

#endif
