#include "core/store/snapshot.h"

#include "core/base/alloc.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Raise it whenever ds_dataset changes, or what a reader makes of a file. */
static const char SNAPSHOT_VERSION[] = "snapshot 4";

/* Moves an array that the object owns, allocating it when reading. */
static void move_array(ds_entry *entry, void *pointer, size_t count, size_t size)
{
    void *items;
    memcpy(&items, pointer, sizeof items);
    if (!ds_entry_count(entry, items != NULL, 0))
        return;
    entry->failed |= count > entry->left / size;
    if (entry->reading && !entry->failed) {
        items = ds_alloc(count + 1, size); /* one more, so that text is terminated */
        entry->failed = !items;
        memcpy(pointer, &items, sizeof items);
    }
    ds_entry_move(entry, items, count * size);
}

static void move_string(ds_entry *entry, char **string)
{
    move_array(entry, string, ds_entry_count(entry, *string ? strlen(*string) : 0, 1), 1);
}

static void move_text(ds_entry *entry, ds_text *text)
{
    const size_t length = ds_entry_count(entry, text->length, 1);
    move_array(entry, &text->bytes, length, 1);
    if (entry->reading && text->bytes)
        *text = (ds_text){text->bytes, length, length + 1, false};
}

static void move_strings(ds_entry *entry, ds_strings *list)
{
    const size_t n = ds_entry_count(entry, list->n, sizeof *list->starts);
    move_array(entry, &list->starts, n, sizeof *list->starts);
    move_text(entry, &list->bytes);
    if (entry->reading && !entry->failed)
        list->n = list->capacity = n;
}

static void move_names(ds_entry *entry, ds_names *names)
{
    const size_t n = ds_entry_count(entry, names->n, 1);
    for (size_t i = 0; !entry->failed && i < n; i++) {
        char *name = entry->reading ? NULL : names->at[i];
        move_string(entry, &name);
        if (entry->reading) {
            entry->failed |= !name || ds_names_add(names, name) < 0;
            free(name);
        }
    }
}

static void move_factor(ds_entry *entry, ds_factor *factor, size_t n)
{
    move_names(entry, &factor->levels);
    move_array(entry, &factor->of, n, sizeof *factor->of);
}

static void move_samples(ds_entry *entry, ds_samples *samples)
{
    move_names(entry, &samples->ids);
    const size_t n = samples->n = samples->ids.n;
    move_strings(entry, &samples->fids);
    move_array(entry, &samples->with_family, n, 1);
    move_factor(entry, &samples->pops, n);
    move_array(entry, &samples->ploidy, n, 1);
    move_array(entry, &samples->is_reference, n, 1);
    move_array(entry, &samples->place, n, sizeof *samples->place);
    ds_entry_move(entry, &samples->n_in_files, sizeof samples->n_in_files);
    const size_t n_columns = ds_entry_count(entry, samples->n_columns, n);
    if (entry->reading) {
        samples->columns = ds_alloc(n_columns, sizeof(ds_column));
        samples->n_columns = samples->columns ? n_columns : 0;
        entry->failed |= !samples->columns;
    }
    for (size_t c = 0; samples->columns && c < samples->n_columns; c++) {
        move_string(entry, &samples->columns[c].name);
        move_factor(entry, &samples->columns[c].values, n);
        move_array(entry, &samples->columns[c].numbers, n, sizeof(double));
    }
}

static void move_genotypes(ds_entry *entry, ds_geno *geno, size_t n_samples, size_t n_markers)
{
    const bool phased = ds_entry_count(entry, geno->phase_slabs != NULL, 0);
    entry->failed |= n_markers > entry->left / ds_max(n_samples / 4, 1);
    if (entry->reading && !entry->failed) {
        ds_geno_init(geno, n_samples);
        entry->failed = !ds_geno_resize(geno, n_markers) || (phased && !ds_geno_add_phase(geno));
    }
    for (size_t j = 0; !entry->failed && j < n_markers; j += DS_SLAB_ROWS) {
        const size_t plane = ds_min(DS_SLAB_ROWS, n_markers - j) * geno->words * sizeof(uint64_t);
        ds_entry_move(entry, ds_geno_row(geno, j), 2 * plane);
        if (geno->phase_slabs)
            ds_entry_move(entry, ds_geno_phase(geno, j), plane);
    }
}

static void dataset_layout(ds_entry *entry, void *object)
{
    ds_dataset *data = object;
    ds_markers *markers = &data->markers;
    move_string(entry, &data->name);
    ds_entry_move(entry, data->format, sizeof data->format - 1);
    move_strings(entry, &data->files);
    move_text(entry, &data->notes);
    ds_entry_move(entry, &data->merged, sizeof data->merged);
    move_samples(entry, &data->samples);
    move_strings(entry, &markers->ids);
    move_names(entry, &markers->chroms);
    ds_entry_move(entry, &markers->n_records, sizeof markers->n_records);
    const size_t n = ds_entry_count(entry, markers->n, sizeof(ds_marker));
    move_array(entry, &markers->at, n, sizeof(ds_marker));
    if (entry->reading)
        markers->n = markers->capacity = n;
    move_genotypes(entry, &data->geno, data->samples.n, n);
}

static void file_list_layout(ds_entry *entry, void *files)
{
    move_strings(entry, files);
}

/* Readers look for companions by name, so a new namesake of a file can change what it means. */
static ds_key mix_namesakes(ds_key key, const char *path)
{
    const char *name = ds_base_name(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *listing = opendir(folder);
    uint64_t sum = 0;
    for (const struct dirent *file; listing && (file = readdir(listing));)
        if (strncmp(file->d_name, name, strcspn(name, ".") + 1) == 0 ||
            strstr(file->d_name, "params"))
            sum += ds_key_mix_text((ds_key){0}, file->d_name).low;
    if (listing)
        closedir(listing);
    return ds_key_mix(key, &sum, sizeof sum);
}

/* Mixes in the state of the files. False if one is not a plain file, or changed so shortly before
 * `moment` that a further change could have the same time stamp. */
static bool mix_files(ds_key *key, const ds_strings *files, struct timespec moment)
{
    for (size_t i = 0; i < files->n; i++) {
        struct stat facts;
        if (stat(ds_strings_at(files, i), &facts) != 0 || !S_ISREG(facts.st_mode))
            return false;
        const struct timespec changed = facts.st_ctim;
        const double age = (double)(moment.tv_sec - changed.tv_sec) +
                           1e-9 * (double)(moment.tv_nsec - changed.tv_nsec);
        if (age < (changed.tv_nsec ? 0.02 : 2))
            return false;
        const int64_t state[] = {(int64_t)facts.st_ino, facts.st_size,  facts.st_mtim.tv_sec,
                                 facts.st_mtim.tv_nsec, changed.tv_sec, changed.tv_nsec};
        *key = mix_namesakes(ds_key_mix(*key, state, sizeof state), ds_strings_at(files, i));
    }
    return files->n > 0;
}

_Static_assert(sizeof(ds_source) == 11 * sizeof(void *), "a new member must enter the key below");

static bool source_key(const ds_source *source, ds_key *key)
{
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        return false;
    const size_t numbers[] = {source->n_paths, source->n_merged, source->sex_codes};
    const char *const words[] = {DS_VERSION,     SNAPSHOT_VERSION,  folder,
                                 source->pops,   source->keep,      source->remove,
                                 source->layout, source->reference, source->place_on};
    *key = ds_key_mix((ds_key){0}, numbers, sizeof numbers);
    for (size_t i = 0; i < DS_COUNT(words); i++)
        *key = ds_key_mix_text(*key, words[i] ? words[i] : "");
    for (size_t i = 0; i < source->n_paths; i++)
        *key = ds_key_mix_text(*key, source->paths[i]);
    for (size_t i = 0; i < source->n_merged; i++)
        *key = ds_key_mix_text(*key, source->merged[i]);
    return true;
}

/* Which files a source names is known only once they are read, so one entry lists them, and their
 * present state gives the key of the other. */
static ds_dataset *recall(ds_store *store, ds_key key, struct timespec now)
{
    ds_strings files = {0};
    const bool known =
        ds_store_read(store, key, file_list_layout, &files) && mix_files(&key, &files, now);
    ds_strings_free(&files);
    ds_dataset *data = known ? ds_alloc(1, sizeof *data) : NULL;
    if (data && ds_store_read(store, key, dataset_layout, data))
        return data;
    ds_dataset_free(data);
    return NULL;
}

/* Packed formats are read about as fast as a snapshot would be. Imported results are not kept. */
static bool is_worth_keeping(const ds_dataset *data, double seconds)
{
    static const double SECONDS_A_BYTE = 3e-9;
    const double bytes = (double)data->markers.n * (16 * (double)data->geno.words + 32);
    return seconds > bytes * SECONDS_A_BYTE && !data->imports.arena.newest;
}

/* A cache that cannot be written is reported with the first result, not here. */
static bool keep(ds_store *store, ds_key key, const ds_dataset *data, struct timespec started)
{
    ds_key state = key;
    ds_task quiet = {0};
    return mix_files(&state, &data->files, started) &&
           ds_store_write(store, state, dataset_layout, data, &quiet) == DS_OK &&
           ds_store_write(store, key, file_list_layout, &data->files, &quiet) == DS_OK;
}

ds_status ds_load_cached(const ds_source *source, ds_store *store, double worth_seconds,
                         ds_task *task, ds_dataset **out)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    ds_key key;
    if (!store || !source_key(source, &key))
        return ds_load(source, task, out);
    ds_dataset *data = recall(store, key, now);
    if (!data) {
        const double start = ds_now();
        DS_TRY(ds_load(source, task, &data));
        const double seconds = ds_now() - start;
        if (seconds >= worth_seconds && is_worth_keeping(data, seconds))
            keep(store, key, data, now);
    }
    *out = data;
    return DS_OK;
}
