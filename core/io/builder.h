/* Every reader feeds a builder, which alone decides what becomes part of the data set.
 *
 * A reader adds all its samples, then its marker records, numbered from 0 whether or not they are
 * kept. It may alternate between adding records and, after ds_builder_make_rows, putting their
 * calls. Calls always cover the file's samples in the file's order: the builder picks those that
 * are kept. Until the reader returns, data->samples are the file's, while data->markers may begin
 * with those of earlier files. */
#ifndef DS_IO_BUILDER_H
#define DS_IO_BUILDER_H

#include "core/base/alloc.h"
#include "core/io/chromosomes.h"
#include "core/io/input.h"
#include "core/io/selection.h"

enum { DS_MAX_SAMPLES = 10000000, DS_MAX_RECORDS = 2000000000 };

#define DS_EACH_BYTE UINT64_C(0x0101010101010101)

typedef struct {
    const char *chrom, *id;      /* NULL if the format has none */
    const char *counted, *other; /* alleles as spelled; "0" if unknown */
    int64_t position;
    float morgans;
} ds_record;

typedef struct {
    const ds_source *source;
    ds_dataset *data;
    size_t n_samples, n_records, n_kept_records; /* in the file */

    /* The rest is the builder's own. First for this file: */
    ds_strings iids, pops;
    uint32_t *listed_at; /* by sample of data->samples, its place among the calls */
    uint32_t *row_of;    /* by record */
    size_t listed_capacity, row_capacity, notes_before;
    ds_arena arena;
    size_t n_slots, stride; /* each slot has `stride` words of each array below */
    uint64_t *calls, *picked, *flags_seen, *spare;
    uint32_t *picks;     /* the file's sample for each column; NULL until they are placed */
    uint32_t *column_of; /* the reverse; if `in_order`, also how many columns lie before */
    uint64_t *wanted;    /* a bit for each sample of the file */
    bool in_order, expects_phase;

    /* For all files: */
    ds_selection *selection; /* NULL reads a few hundred samples */
    ds_strings paths;
    size_t *first_marker, file_capacity;
    ds_samples roster; /* those of the first */
    uint32_t *chosen;  /* the roster's sample for each column */
    uint8_t *flags;    /* of all calls in each column */
    size_t n_all_records, n_not_snps;
    ds_chromosomes chromosomes;
    bool lacks_phase;
} ds_builder;

/* Opens a file and lists it among those that the data set came from. */
DS_MUST_CHECK ds_status ds_builder_open(ds_builder *builder, const char *path, ds_task *task,
                                        ds_input *input);

/* Adds a sentence to the data set's notes. */
DS_PRINTF(2, 3) void ds_dataset_note(ds_dataset *data, const char *format, ...);

/* `input` is where the sample or record was read, for messages. `fid` and `pop` may be NULL. */
DS_MUST_CHECK ds_status ds_builder_add_sample(ds_builder *builder, const ds_input *input,
                                              const char *fid, const char *iid, const char *pop,
                                              ds_task *task);
/* A sample that has calls in the file but is no part of the data. */
DS_MUST_CHECK ds_status ds_builder_skip_sample(ds_builder *builder, const ds_input *input,
                                               ds_task *task);
/* Settles the IDs. Refuses a file with no samples, or with one twice. */
DS_MUST_CHECK ds_status ds_builder_end_samples(ds_builder *builder, const ds_input *input,
                                               ds_task *task);
/* Says that calls will carry phase. It is kept only if no heterozygote lacks it. */
DS_MUST_CHECK ds_status ds_builder_expect_phase(ds_builder *builder, ds_task *task);

DS_MUST_CHECK ds_status ds_builder_add_record(ds_builder *builder, const ds_input *input,
                                              const ds_record *record, ds_task *task);
/* Takes the memory for the records added so far: check the file's size first. The samples'
 * populations must be set by now. */
DS_MUST_CHECK ds_status ds_builder_make_rows(ds_builder *builder, ds_task *task);
/* Whether --keep and --remove leave this sample of the file; true of all until rows are made. The
 * calls of the others are ignored, so they need not be decoded. */
bool ds_builder_wants(const ds_builder *builder, size_t sample);
/* Only records that are kept need be decoded, and only they may be put. */
bool ds_builder_keeps(const ds_builder *builder, size_t record);

/* Threads may put different records at once, each with its own `slot` from ds_parallel. */

/* Room for a byte a sample: 0, 1, 2 or DS_MISSING, with the DS_CALL flags of kernels.h where the
 * format knows them. Fill it, then put it. */
uint8_t *ds_builder_calls(const ds_builder *builder, size_t slot);
void ds_builder_put_calls(ds_builder *builder, size_t slot, size_t record);
/* From PLINK 1's packing: see ds_row_from_bed. */
void ds_builder_put_bed(ds_builder *builder, size_t record, const uint8_t *bytes);
/* From EIGENSOFT's: 0, 1, 2 or DS_MISSING in two bits, a byte's first call in its highest. */
void ds_builder_put_packed(ds_builder *builder, size_t slot, size_t record, const uint8_t *bytes);
/* From a row as in geno.h, whose unused bits may be anything. Where phase is expected, `phased` and
 * `first` are planes of the heterozygotes that have it, and that have the counted allele first. */
void ds_builder_put_planes(ds_builder *builder, size_t slot, size_t record, const uint64_t *row,
                           const uint64_t *phased, const uint64_t *first);

/* For a reader that fills rows itself: their columns are the file's samples at these places. */
const uint32_t *ds_builder_columns(const ds_builder *builder, size_t *n_columns);
uint64_t *ds_builder_row(const ds_builder *builder, size_t record);

#endif
