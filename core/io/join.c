#include "core/io/join.h"

#include "core/base/random.h"
#include "core/geno/samples.h"
#include "core/io/sites.h"
#include "core/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

static const char *current_path(const ds_builder *builder)
{
    return ds_strings_at(&builder->paths, builder->paths.n - 1);
}

ds_status ds_builder_begin_file(ds_builder *builder, const char *path, ds_task *task)
{
    const size_t file = builder->paths.n;
    if (!ds_reserve(&builder->first_marker, &builder->file_capacity, file + 1, sizeof(size_t)) ||
        !ds_strings_add(&builder->paths, path, strlen(path)))
        return ds_no_memory(task, "file names");
    builder->first_marker[file] = builder->data->markers.n;
    builder->notes_before = builder->data->notes.length;
    return DS_OK;
}

/* At random, since files list trios and couples at a regular step. */
static void choose_some(bool *kept, size_t n)
{
    enum { ENOUGH = 256 };
    ds_random random = ds_random_new(1, 0);
    for (size_t i = 0; i < n; i++)
        kept[i] = ds_random_below(&random, n) < ENOUGH;
}

static ds_status choose_samples(ds_builder *builder, ds_task *task)
{
    const size_t n = builder->data->samples.n;
    bool *kept = DS_NEW(&builder->arena, bool, n);
    builder->chosen = ds_alloc(n, sizeof *builder->chosen);
    builder->flags = ds_alloc(n, 1);
    if (!kept || !builder->chosen || !builder->flags)
        return ds_no_memory(task, "samples");
    if (builder->selection)
        DS_TRY(ds_selection_apply(builder->selection, current_path(builder), builder->data, kept,
                                  task));
    else
        choose_some(kept, n);
    size_t n_kept = 0;
    for (size_t i = 0; i < n; i++)
        if (kept[i])
            builder->chosen[n_kept++] = (uint32_t)i;
    ds_geno_init(&builder->data->geno, n_kept);
    return DS_OK;
}

static ds_examples absent_from(const ds_samples *others, const ds_samples *samples)
{
    ds_examples absent = {0};
    for (size_t i = 0; i < samples->n; i++)
        if (ds_names_find(&others->ids, samples->ids.at[i]) < 0)
            ds_add_example(&absent, samples->ids.at[i]);
    return absent;
}

static ds_status check_samples(const ds_builder *builder, ds_task *task)
{
    const ds_samples *first = &builder->roster, *these = &builder->data->samples;
    const ds_examples lacking = absent_from(these, first), extra = absent_from(first, these);
    if (lacking.n == 0 && extra.n == 0)
        return DS_OK;
    const ds_examples *shown = lacking.n ? &lacking : &extra;
    return ds_bad_file(task, current_path(builder),
                       "it has other samples than %s: %s are %s (%s). Files opened together must "
                       "hold the same samples; --merge adds others",
                       ds_strings_at(&builder->paths, 0), ds_count(shown->n).text,
                       lacking.n ? "missing" : "extra", shown->text);
}

ds_status ds_builder_place_samples(ds_builder *builder, ds_task *task)
{
    if (builder->picks)
        return DS_OK;
    const bool is_first = builder->paths.n == 1;
    DS_TRY(is_first ? choose_samples(builder, task) : check_samples(builder, task));
    const size_t n_kept = builder->data->geno.n_samples;
    builder->picks = DS_NEW(&builder->arena, uint32_t, n_kept);
    builder->column_of = DS_NEW(&builder->arena, uint32_t, builder->n_samples + 1);
    builder->wanted = DS_NEW(&builder->arena, uint64_t, ds_ceil_div(builder->n_samples, 64));
    if (builder->arena.failed)
        return ds_no_memory(task, "samples");
    builder->in_order = true;
    for (size_t k = 0; k < n_kept; k++) {
        uint32_t i = builder->chosen[k];
        if (!is_first)
            i = (uint32_t)ds_names_find(&builder->data->samples.ids, builder->roster.ids.at[i]);
        builder->picks[k] = i = builder->listed_at[i];
        builder->column_of[i] = (uint32_t)k;
        builder->wanted[i / 64] |= (uint64_t)1 << i % 64;
        builder->in_order &= k == 0 || builder->picks[k - 1] < i;
    }
    for (size_t i = 0; builder->in_order && i < builder->n_samples; i++)
        builder->column_of[i + 1] = builder->column_of[i] + ds_builder_wants(builder, i);
    return DS_OK;
}

/* A format that says nothing of ploidy is diploid. */
static void gather_flags(ds_builder *builder)
{
    const size_t n = builder->data->geno.n_samples;
    unsigned any = 0;
    for (size_t slot = 0; slot < builder->n_slots; slot++) {
        const uint8_t *seen = (const uint8_t *)(builder->flags_seen + slot * builder->stride);
        for (size_t k = 0; k < n; k++) {
            builder->flags[k] |= seen[k];
            any |= seen[k];
        }
    }
    for (size_t k = 0; !(any & (DS_CALL_HAPLOID | DS_CALL_DIPLOID)) && k < n; k++)
        builder->flags[k] |= DS_CALL_DIPLOID;
    builder->lacks_phase |= (any & DS_CALL_UNPHASED) != 0;
}

/* What is true of every file is said once. */
static void drop_repeated_notes(ds_text *notes, size_t from)
{
    for (size_t at = from; !notes->failed && at < notes->length;) {
        char *line = notes->bytes + at;
        const size_t length = strcspn(line, "\n") + 1;
        if (memmem(notes->bytes, from, line, length)) {
            notes->length -= length;
            memmove(line, line + length, notes->length - at + 1);
        } else {
            at += length;
        }
    }
}

/* The first file that has populations gives them. */
static bool adopt_populations(ds_samples *roster, const ds_samples *later)
{
    if (roster->pops.levels.n > 0 || later->pops.levels.n == 0)
        return true;
    for (size_t i = 0; i < roster->n; i++) {
        const size_t same = (size_t)ds_names_find(&later->ids, roster->ids.at[i]);
        const char *pop = ds_factor_label(&later->pops, same);
        if (pop && (roster->pops.of[i] = ds_names_add(&roster->pops.levels, pop)) < 0)
            return false;
    }
    return true;
}

static void forget_file(ds_builder *builder)
{
    ds_strings_free(&builder->iids);
    ds_strings_free(&builder->pops);
    ds_arena_free(&builder->arena);
    builder->n_samples = builder->n_records = builder->n_kept_records = 0;
    builder->picks = NULL;
    builder->wanted = NULL;
    builder->expects_phase = false;
}

ds_status ds_builder_end_file(ds_builder *builder, ds_task *task)
{
    ds_dataset *data = builder->data;
    if (builder->n_records == 0)
        return ds_bad_file(task, current_path(builder), "there are no variants");
    DS_TRY(ds_builder_place_samples(builder, task));
    if (builder->n_kept_records)
        gather_flags(builder);
    if (builder->lacks_phase)
        ds_geno_drop_phase(&data->geno);
    builder->n_all_records += builder->n_records;
    drop_repeated_notes(&data->notes, builder->notes_before);
    forget_file(builder);
    if (builder->paths.n == 1) {
        builder->roster = data->samples;
        data->samples = (ds_samples){0};
        return DS_OK;
    }
    const bool complete = adopt_populations(&builder->roster, &data->samples);
    ds_samples_free(&data->samples);
    return complete ? DS_OK : ds_no_memory(task, "samples");
}

static size_t file_of(const ds_builder *builder, size_t marker)
{
    size_t file = builder->paths.n - 1;
    while (builder->first_marker[file] > marker)
        file--;
    return file;
}

/* Within a file a site may recur. Each marker is compared with a few before it at its site. */
static ds_status find_repeat(const ds_builder *builder, const ds_sites *sites, ds_task *task)
{
    enum { REACH = 16 };
    const ds_markers *markers = &builder->data->markers;
    for (size_t s = 1; s < sites->n; s++) {
        const ds_site *site = &sites->at[s];
        for (size_t back = 1; back <= ds_min(s, REACH) && !ds_site_order(site, site - back);
             back++) {
            const size_t m = site->marker, earlier = (site - back)->marker;
            if (file_of(builder, m) == file_of(builder, earlier) ||
                !ds_same_alleles(&markers->at[m], &markers->at[earlier]))
                continue;
            return ds_bad_file(task, ds_strings_at(&builder->paths, file_of(builder, m)),
                               "its marker '%.80s' at %.80s:%lld is in %s too. Files opened "
                               "together must hold different markers, or these would count twice",
                               ds_strings_at(&markers->ids, m),
                               markers->chroms.at[markers->at[m].chrom], (long long)site->position,
                               ds_strings_at(&builder->paths, file_of(builder, earlier)));
        }
    }
    return DS_OK;
}

static ds_status check_markers(const ds_builder *builder, ds_task *task)
{
    ds_names sequences = {0};
    ds_sites sites;
    const ds_status status = ds_sites_init(&sites, &builder->data->markers, &sequences)
                                 ? find_repeat(builder, &sites, task)
                                 : ds_no_memory(task, "markers");
    free(sites.at);
    ds_names_free(&sequences);
    return status;
}

static bool settle_samples(ds_builder *builder)
{
    ds_dataset *data = builder->data;
    if (data->geno.n_samples < builder->roster.n)
        return ds_samples_subset(&builder->roster, builder->chosen, data->geno.n_samples,
                                 &data->samples);
    data->samples = builder->roster;
    builder->roster = (ds_samples){0};
    return true;
}

static void settle_ploidy(const ds_builder *builder)
{
    ds_samples *samples = &builder->data->samples;
    size_t n_haploid = 0;
    for (size_t i = 0; i < samples->n; i++) {
        const bool haploid =
            (builder->flags[i] & (DS_CALL_HAPLOID | DS_CALL_DIPLOID)) == DS_CALL_HAPLOID;
        samples->ploidy[i] = haploid ? 1 : 2;
        n_haploid += haploid;
    }
    if (n_haploid)
        ds_dataset_note(builder->data, "Haploid samples: %s of %s.", ds_count(n_haploid).text,
                        ds_count(samples->n).text);
}

static void settle_phase(const ds_builder *builder)
{
    unsigned seen = 0;
    for (size_t i = 0; i < builder->data->samples.n; i++)
        seen |= builder->flags[i];
    if (seen & DS_CALL_PHASED && builder->lacks_phase)
        ds_dataset_note(builder->data, "Phase is not used: only some heterozygotes have it.");
    if (!(seen & DS_CALL_PHASED) && seen & DS_CALL_DIPLOID)
        ds_geno_drop_phase(&builder->data->geno);
}

ds_status ds_builder_finish(ds_builder *builder, ds_task *task)
{
    ds_dataset *data = builder->data;
    const size_t n_records = builder->n_all_records;
    data->markers.n_records = builder->paths.n == 1 ? n_records : 0;
    if (builder->paths.n > 1)
        DS_TRY(check_markers(builder, task));
    if (!settle_samples(builder))
        return ds_no_memory(task, "samples");
    settle_ploidy(builder);
    settle_phase(builder);
    if (builder->n_not_snps)
        ds_dataset_note(data,
                        "Skipped %s of %s variants that are not biallelic SNPs (indels and "
                        "multi-allelic, symbolic or invariant sites).",
                        ds_count(builder->n_not_snps).text, ds_count(n_records).text);
    DS_TRY(ds_chromosomes_settle(&builder->chromosomes, builder->source->sex_codes, data, task));
    if (data->markers.n == 0)
        return ds_bad_file(task, ds_strings_at(&builder->paths, 0),
                           "no usable markers: of %s variants, %s are not biallelic SNPs and %s "
                           "are not on autosomes",
                           ds_count(n_records).text, ds_count(builder->n_not_snps).text,
                           ds_count(n_records - builder->n_not_snps).text);
    return DS_OK;
}

void ds_builder_free(ds_builder *builder)
{
    forget_file(builder);
    free(builder->listed_at);
    free(builder->row_of);
    ds_chromosomes_free(&builder->chromosomes);
    ds_strings_free(&builder->paths);
    free(builder->first_marker);
    ds_samples_free(&builder->roster);
    free(builder->chosen);
    free(builder->flags);
}
