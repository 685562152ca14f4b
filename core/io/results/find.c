/* The table of formats, and the search of files, folders and file maps. */
#include "core/io/results/results.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const ds_results_format *const formats[] = {&ds_structure_run_format,
                                                   &ds_evec_format,
                                                   &ds_chunk_counts_format,
                                                   &ds_q_format,
                                                   &ds_p_format,
                                                   &ds_eigenvalues_format,
                                                   &ds_filemap_format,
                                                   &ds_eigenvec_format};

enum { HEAD_BYTES = 1 << 16, MOST_FOLDERS = 1000 };

static void cut_head(char *text, bool whole, ds_first_lines *head)
{
    while (*text && head->n_lines < DS_FIRST_LINES) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        if (!*end && !whole && head->n_lines)
            return;
        text = end + (*end != '\0');
        *end = '\0';
        const size_t n = ds_split(&line, DS_BLANKS, head->fields[head->n_lines], DS_FIRST_FIELDS);
        head->n_fields[head->n_lines] = n;
        head->n_lines += n > 0;
    }
}

static const ds_results_format *format_by_name(const char *path)
{
    for (size_t f = 0; f < DS_COUNT(formats); f++)
        for (const char *const *ending = formats[f]->endings; *ending; ending++)
            if (ds_stem_before(path, *ending))
                return formats[f];
    return NULL;
}

static bool is_table_of_shares(const ds_results_format *format)
{
    return format == &ds_q_format || format == &ds_p_format;
}

/* NULL for any other file, and for one that does not open: its reader will say why. Content alone
 * cannot tell a damaged .Q from a .P, so there the name decides. */
static const ds_results_format *format_of(const char *path)
{
    const ds_results_format *named = format_by_name(path), *found = NULL;
    ds_task ignored = {0};
    ds_input input = {0};
    ds_first_lines *head = ds_alloc(1, sizeof *head);
    char *text = NULL;
    if (head && ds_input_open(&input, path, &ignored) == DS_OK &&
        (text = strndup(input.bytes + input.start, HEAD_BYTES))) {
        head->text = input.bytes + input.start;
        cut_head(text, input.ended && ds_input_unread(&input) <= HEAD_BYTES, head);
        for (size_t f = 0; !found && head->n_lines && f < DS_COUNT(formats); f++)
            found = formats[f]->recognises(head) ? formats[f] : NULL;
    }
    free(text);
    free(head);
    ds_input_close(&input);
    return !found || (is_table_of_shares(found) && is_table_of_shares(named)) ? named : found;
}

ds_status ds_results_read(ds_results *results, ds_results_file *file, ds_task *task)
{
    ds_input input = {0};
    ds_status status = ds_input_open(&input, file->path, task);
    if (status == DS_OK)
        status = file->format->read(&input, file, task);
    ds_input_close(&input);
    DS_TRY(status);
    if (file->n_rows == 0)
        return ds_bad_file(task, file->path, "there are no rows. Is the file truncated?");
    return ds_results_add_text(&results->paths, file->path, task);
}

ds_results_file *ds_results_first(const ds_results *results, ds_contents contents)
{
    for (size_t f = 0; f < results->n_files; f++)
        if (results->files[f].format->contents == contents)
            return &results->files[f];
    return NULL;
}

/* Runs are often told apart by their folders alone. */
static const char *short_name(const char *path, bool with_folder)
{
    const char *name = path + strlen(path);
    for (int slashes = 0; name > path; name--)
        if (name[-1] == '/' && slashes++ == (int)with_folder)
            break;
    return name;
}

/* Leaves *added NULL if the file is there already. */
static ds_status add_file(ds_results *results, const char *path, const ds_results_format *format,
                          ds_task *task, ds_results_file **added)
{
    struct stat facts = {0};
    char identity[48];
    const size_t n_known = results->identities.n;
    const bool exists = stat(path, &facts) == 0;
    snprintf(identity, sizeof identity, "%llx:%llx", (unsigned long long)facts.st_dev,
             (unsigned long long)facts.st_ino);
    *added = NULL;
    if (ds_names_add(&results->identities, identity) < 0 ||
        !ds_reserve(&results->files, &results->capacity, results->n_files + 1, sizeof **added))
        return ds_no_memory(task, "results");
    if (exists && results->identities.n == n_known)
        return DS_OK;
    ds_results_file *file = *added = &results->files[results->n_files++];
    *file = (ds_results_file){.format = format,
                              .path = strdup(path),
                              .name = strdup(short_name(path, format == &ds_q_format))};
    if (!file->path || !file->name)
        return ds_no_memory(task, "results");
    return format == &ds_p_format ? DS_OK : ds_results_read(results, file, task);
}

static ds_status add_mapped_run(ds_results *results, const ds_results_file *map, size_t row,
                                const char *path, ds_task *task)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return ds_bad_line(task, map->path, map->lines[row], "there is no file %.400s", path);
    const bool is_report = format_of(path) == &ds_structure_run_format;
    ds_results_file *run;
    DS_TRY(
        add_file(results, path, is_report ? &ds_structure_run_format : &ds_q_format, task, &run));
    if (!run)
        return DS_OK;
    if ((double)run->n_cols != map->cells[row])
        return ds_bad_line(task, map->path, map->lines[row], "K is %g, but %.400s has %zu columns",
                           map->cells[row], path, run->n_cols);
    free(run->name);
    run->name = strdup(ds_strings_at(&map->ids, row));
    return run->name ? DS_OK : ds_no_memory(task, "results");
}

/* `map` is a copy, since the list of files may move. Paths start from its folder. */
static ds_status add_mapped_runs(ds_results *results, ds_results_file map, ds_task *task)
{
    ds_text path = {0};
    ds_status status = DS_OK;
    for (size_t row = 0; status == DS_OK && row < map.n_rows; row++) {
        const char *given = ds_strings_at(&map.names, row);
        const int folder = *given == '/' ? 0 : (int)(short_name(map.path, false) - map.path);
        ds_text_clear(&path);
        ds_text_printf(&path, "%.*s%s", folder, map.path, given);
        status = path.failed ? ds_no_memory(task, "results")
                             : add_mapped_run(results, &map, row, path.bytes, task);
    }
    ds_text_free(&path);
    return status;
}

static ds_status add_path(ds_results *results, const char *path, const ds_results_format *format,
                          bool from_folder, ds_task *task)
{
    ds_results_file *file;
    DS_TRY(add_file(results, path, format, task, &file));
    if (!file)
        return DS_OK;
    file->from_folder = from_folder;
    return format == &ds_filemap_format ? add_mapped_runs(results, *file, task) : DS_OK;
}

/* Programs leave other files of the same shape beside their results, such as standard errors and
 * chunk lengths. Eigenvalues are found from their vectors. */
static bool belongs_to_folder(const char *path, const ds_results_format *format)
{
    return format == &ds_structure_run_format || format == &ds_filemap_format ||
           (format && format != &ds_eigenvalues_format && format == format_by_name(path));
}

/* Adds the results in one folder, and lists the folders in it. */
static ds_status add_entries(ds_results *results, const char *folder, ds_strings *inner,
                             ds_task *task)
{
    struct dirent **entries = NULL;
    const int n = scandir(folder, &entries, NULL, versionsort);
    ds_text path = {0};
    ds_status status = DS_OK;
    for (int i = 0; i < n; i++) {
        ds_text_clear(&path);
        ds_text_printf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                       entries[i]->d_name);
        struct stat facts;
        const bool seen = status == DS_OK && entries[i]->d_name[0] != '.' && !path.failed &&
                          stat(path.bytes, &facts) == 0;
        const ds_results_format *format =
            seen && S_ISREG(facts.st_mode) ? format_of(path.bytes) : NULL;
        if (seen && S_ISDIR(facts.st_mode))
            status = ds_results_add_text(inner, path.bytes, task);
        else if (seen && belongs_to_folder(path.bytes, format))
            status = add_path(results, path.bytes, format, true, task);
        free(entries[i]);
    }
    if (path.failed)
        status = ds_no_memory(task, "results");
    free((void *)entries);
    ds_text_free(&path);
    return status;
}

/* A folder with no results of its own may have a folder for each run. */
static ds_status add_folder(ds_results *results, const char *folder, ds_task *task)
{
    const size_t n_before = results->n_files;
    ds_strings inner = {0}, deeper = {0};
    ds_status status = add_entries(results, folder, &inner, task);
    const size_t n_inner = results->n_files == n_before && inner.n <= MOST_FOLDERS ? inner.n : 0;
    for (size_t i = 0; status == DS_OK && i < n_inner; i++)
        status = add_entries(results, ds_strings_at(&inner, i), &deeper, task);
    ds_strings_free(&inner);
    ds_strings_free(&deeper);
    return status;
}

static ds_status add_eigenvalues_beside(ds_results *results, ds_task *task)
{
    static const char *const pairs[][2] = {{".evec", ".eval"}, {".eigenvec", ".eigenval"}};
    const ds_results_file *vectors = ds_results_first(results, DS_HOLDS_SCORES);
    if (!vectors || ds_results_first(results, DS_HOLDS_EIGENVALUES))
        return DS_OK;
    const char *const *pair = pairs[vectors->format == &ds_eigenvec_format];
    const size_t stem = ds_stem_before(vectors->path, pair[0]);
    ds_text path = {0};
    ds_text_printf(&path, "%.*s%s", (int)stem, vectors->path, pair[1]);
    struct stat facts;
    const bool exists = stem && stat(ds_text_string(&path), &facts) == 0 && S_ISREG(facts.st_mode);
    const ds_status status =
        exists ? add_path(results, path.bytes, &ds_eigenvalues_format, true, task) : DS_OK;
    ds_text_free(&path);
    return status;
}

/* A pipe can be read only once, so it is left to the readers of genotypes. */
ds_status ds_results_find(const ds_source *source, bool (*is_prefix)(const char *path),
                          ds_task *task, ds_results *results)
{
    if (!(results->others = ds_alloc(source->n_paths, sizeof *results->others)))
        return ds_no_memory(task, "results");
    for (size_t i = 0; i < source->n_paths; i++) {
        const char *path = source->paths[i];
        const size_t n_before = results->n_files;
        struct stat facts;
        const mode_t mode = stat(path, &facts) == 0 ? facts.st_mode : 0;
        const ds_results_format *format = S_ISREG(mode) ? format_of(path) : NULL;
        if (format)
            DS_TRY(add_path(results, path, format, false, task));
        else if (S_ISDIR(mode) && !is_prefix(path))
            DS_TRY(add_folder(results, path, task));
        if (!format && results->n_files == n_before)
            results->others[results->n_others++] = path;
        else if (!results->first)
            results->first = path;
    }
    return add_eigenvalues_beside(results, task);
}

void ds_results_free(ds_results *results)
{
    for (size_t f = 0; f < results->n_files; f++)
        ds_results_file_free(&results->files[f]);
    free(results->files);
    free((void *)results->others);
    ds_strings_free(&results->paths);
    ds_names_free(&results->identities);
    ds_names_free(&results->ids);
    ds_names_free(&results->excluded);
    ds_text_free(&results->notes);
}
