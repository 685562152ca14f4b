/* EIGENSTRAT text: convertf/README in DReichLab/AdmixTools. */
#include "core/io/writers.h"

#include "core/base/alloc.h"
#include "core/io/chromosomes.h"
#include "core/io/chunks.h"
#include "core/io/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* EIGENSOFT's limits: its default autosomes, where its special codes begin, and a name's length. */
enum { N_AUTOSOMES = 22, FIRST_SPECIAL = 90, LONGEST_NAME = 39, WIDEST_GAP = 1000000 };

static const ds_name_rules RULES = {" ", "Ignore", LONGEST_NAME};

typedef struct {
    const ds_geno *geno;
    size_t rows;
    char quartets[256][4]; /* by four bits of each plane */
} geno_job;

static void compose_calls(void *context, size_t chunk, size_t slot, ds_text *out)
{
    (void)slot;
    const geno_job *job = context;
    const ds_geno *geno = job->geno;
    for (size_t m = chunk * job->rows; m < ds_min(geno->n_markers, (chunk + 1) * job->rows); m++) {
        char *line = ds_text_room(out, 64 * geno->words);
        if (!line)
            return;
        const uint64_t *row = ds_geno_row(geno, m);
        for (size_t w = 0; w < geno->words; w++) {
            uint64_t one = row[w], two = row[geno->words + w];
            for (size_t q = 0; q < 16; q++, one >>= 4, two >>= 4)
                memcpy(line + 64 * w + 4 * q, job->quartets[(one & 15) | (two & 15) << 4], 4);
        }
        line[geno->n_samples] = '\n';
        out->length += geno->n_samples + 1;
    }
}

ds_status ds_write_geno(const ds_dataset *data, FILE *file, ds_task *task)
{
    geno_job job = {&data->geno, .rows = ds_rows_in_chunk(data->samples.n + 1)};
    for (unsigned q = 0; q < DS_COUNT(job.quartets); q++)
        for (unsigned i = 0; i < 4; i++)
            job.quartets[q][i] = "0192"[(q >> i & 1) | (q >> (4 + i) & 1) << 1];
    return ds_write_chunks(file, ds_ceil_div(data->markers.n, job.rows), compose_calls, &job, task);
}

ds_status ds_write_ind(const ds_dataset *data, FILE *file, ds_task *task)
{
    const ds_samples *samples = &data->samples;
    ds_names ids = {0}, pops = {0};
    ds_status status = ds_spell_names(&RULES, &samples->ids, "Sample IDs", task, &ids);
    if (status == DS_OK)
        status = ds_spell_names(&RULES, &samples->pops.levels, "Populations", task, &pops);
    for (size_t i = 0; status == DS_OK && i < samples->n; i++)
        fprintf(file, "%s\tU\t%s\n", ids.at[i],
                samples->pops.of[i] == DS_NO_LEVEL ? "???" : pops.at[samples->pops.of[i]]);
    ds_names_free(&ids);
    ds_names_free(&pops);
    return status;
}

typedef struct {
    unsigned long number;
    int64_t offset, length;
} placement;

/* EIGENSOFT drops markers unless their chromosome is a small number. */
static bool keep_numbers(const ds_names *chroms, placement *placed, ds_task *task)
{
    unsigned long highest = 0;
    for (size_t c = 0; c < chroms->n; c++) {
        placed[c].number = ds_chromosome_number(chroms->at[c]);
        if (placed[c].number == 0 || placed[c].number >= FIRST_SPECIAL)
            return false;
        highest = ds_max(highest, placed[c].number);
    }
    if (highest > N_AUTOSOMES)
        ds_note(task, "EIGENSOFT needs 'numchrom: %lu' to read these chromosomes.", highest);
    return true;
}

static int64_t position_of(const ds_markers *markers, size_t m)
{
    return markers->at[m].position ? markers->at[m].position : (int64_t)m + 1;
}

static void lay_end_to_end(const ds_markers *markers, placement *placed, ds_task *task)
{
    const size_t n = markers->chroms.n, each = ds_ceil_div(n, N_AUTOSOMES);
    const int64_t gap = (int64_t)ds_min(WIDEST_GAP, INT32_MAX / 4 / each);
    for (size_t m = 0; m < markers->n; m++) {
        placement *at = &placed[markers->at[m].chrom];
        const int64_t position = position_of(markers, m);
        at->length = position > at->length ? position : at->length;
    }
    for (size_t c = 0; c < n; c++) {
        placed[c].number = c / each + 1;
        if (c % each)
            placed[c].offset = placed[c - 1].offset + placed[c - 1].length % INT32_MAX + gap;
    }
    ds_note(task, "EIGENSOFT needs numbered chromosomes, so these are %s 1 to %lu, in order.",
            each > 1 ? "laid end to end on" : "called", placed[n - 1].number);
}

static void write_markers(const ds_dataset *data, const ds_names *ids, const placement *placed,
                          bool mapped, FILE *file)
{
    for (size_t m = 0; m < data->markers.n; m++) {
        const ds_marker *marker = &data->markers.at[m];
        const placement *at = &placed[marker->chrom];
        const ds_alleles alleles = ds_spell_alleles(data, m);
        fprintf(file, "%s\t%lu\t%.7g\t%" PRIu64 "\t%c\t%c\n", ids->at[m], at->number,
                mapped ? marker->morgans : 0.0,
                (uint64_t)at->offset + (uint64_t)position_of(&data->markers, m),
                alleles.counted == '0' ? 'X' : alleles.counted,
                alleles.other == '0' ? 'X' : alleles.other);
    }
}

ds_status ds_write_snp(const ds_dataset *data, FILE *file, ds_task *task)
{
    const ds_markers *markers = &data->markers;
    ds_names ids = {0};
    placement *placed = ds_alloc(markers->chroms.n, sizeof *placed);
    const ds_status status =
        placed ? ds_spell_marker_ids(&RULES, markers, task, &ids) : ds_no_memory(task, "markers");
    if (status == DS_OK) {
        const bool numbered = keep_numbers(&markers->chroms, placed, task);
        if (!numbered)
            lay_end_to_end(markers, placed, task);
        write_markers(data, &ids, placed, numbered || markers->chroms.n <= N_AUTOSOMES, file);
    }
    free(placed);
    ds_names_free(&ids);
    return status;
}
