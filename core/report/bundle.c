#include "core/report/bundle.h"

#include "core/base/alloc.h"
#include "core/io/output.h"
#include "core/report/record.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char PROGRAM[] = "demescope";

struct ds_bundle {
    char folder[PATH_MAX], record_name[NAME_MAX + 1];
    int descriptor;
    bool is_new;
    json_t *earlier; /* the earlier record, or NULL */
    json_t *inputs;  /* the names in it that must stay */
    json_t *files;   /* the entries of `outputs`, by name */
    size_t n_outputs, capacity;
    ds_output *outputs;
};

typedef struct {
    char text[PATH_MAX + NAME_MAX + 3];
} file_path;

typedef enum { ABSENT, OURS, INPUT, CHANGED, FOREIGN } standing;

/* A path that is cut short is still longer than the system takes, so it names no other file. */
static file_path join(const char *folder, const char *name)
{
    file_path path;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    snprintf(path.text, sizeof path.text, "%.*s%s%.*s", PATH_MAX, folder, slash, NAME_MAX + 1,
             name);
    return path;
}

static file_path path_of(const ds_bundle *bundle, const char *name)
{
    return join(bundle->folder, name);
}

static json_t *earlier_files(const ds_bundle *bundle)
{
    return json_object_get(bundle->earlier, "files");
}

static standing standing_of(const ds_bundle *bundle, const char *name)
{
    const file_path path = path_of(bundle, name);
    const json_t *entry = json_object_get(earlier_files(bundle), name);
    struct stat facts;
    if (lstat(path.text, &facts) != 0)
        return ABSENT;
    if (!entry || strchr(name, '/') || !S_ISREG(facts.st_mode))
        return FOREIGN;
    if (json_object_get(bundle->inputs, name))
        return INPUT;
    json_t *found = json_object();
    const bool same = ds_json_add_checksum(found, path.text) &&
                      json_equal(json_object_get(found, "xxh3"), json_object_get(entry, "xxh3"));
    json_decref(found);
    return same ? OURS : CHANGED;
}

static ds_status refuse(const ds_bundle *bundle, const char *name, standing found, ds_task *task)
{
    static const char *const why[] = {
        [INPUT] = "it is an input of this command",
        [CHANGED] = "it has changed since demescope wrote it",
        [FOREIGN] = "demescope has no record of writing it",
    };
    return ds_fail(task, DS_EIO, "will not replace %s: %s. Move it, or choose another name",
                   path_of(bundle, name).text, why[found]);
}

ds_status ds_bundle_claim(ds_bundle *bundle, const char *name, ds_task *task)
{
    const standing found = standing_of(bundle, name);
    return found == ABSENT || found == OURS ? DS_OK : refuse(bundle, name, found, task);
}

static ds_status make_folder(ds_bundle *bundle, ds_task *task)
{
    char *folder = bundle->folder;
    for (char *slash = folder; (slash = strchr(slash + 1, '/')) && slash[1];) {
        *slash = '\0';
        mkdir(folder, 0777); /* if this matters, the last step fails too */
        *slash = '/';
    }
    bundle->is_new = mkdir(folder, 0777) == 0;
    if (bundle->is_new || errno == EEXIST)
        bundle->descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (bundle->descriptor < 0)
        return ds_fail(task, DS_EIO, "cannot use the folder %s: %s", folder, strerror(errno));
    return DS_OK;
}

static ds_status read_earlier(ds_bundle *bundle, ds_task *task)
{
    const file_path path = path_of(bundle, bundle->record_name);
    struct stat facts;
    if (lstat(path.text, &facts) != 0)
        return DS_OK;
    if (S_ISREG(facts.st_mode))
        bundle->earlier = json_load_file(path.text, 0, NULL);
    const char *program = "";
    int version = 0;
    if (json_unpack(bundle->earlier, "{ss si}", "program", &program, "format_version", &version) ||
        strcmp(program, PROGRAM) != 0)
        return refuse(bundle, bundle->record_name, FOREIGN, task);
    if (version != DS_RECORD_VERSION)
        return ds_fail(task, DS_EIO,
                       "%s has format version %d and this demescope reads %d. Choose another -o",
                       path.text, version, DS_RECORD_VERSION);
    return DS_OK;
}

/* Only a real write shows up a full disk, a quota or a read-only mount. */
static ds_status try_writing(const ds_bundle *bundle, ds_task *task)
{
    ds_output trial = {0};
    ds_status status = ds_output_open(&trial, path_of(bundle, bundle->record_name).text, task);
    if (status == DS_OK) {
        fputc('\n', trial.file);
        status = ds_output_close(&trial, task);
    }
    ds_output_free(&trial);
    return status;
}

ds_status ds_bundle_open(const char *folder, const char *record_name, ds_task *task,
                         ds_bundle **out)
{
    ds_bundle *bundle = *out = ds_alloc(1, sizeof *bundle);
    if (!bundle)
        return ds_no_memory(task, "the list of files");
    bundle->descriptor = -1;
    if (!(bundle->inputs = json_object()) || !(bundle->files = json_object()))
        return ds_no_memory(task, "the list of files");
    if (strlen(folder) >= PATH_MAX || strlen(record_name) > NAME_MAX)
        return ds_fail(task, DS_EIO, "the name given to -o is too long");
    snprintf(bundle->folder, sizeof bundle->folder, "%s", *folder ? folder : ".");
    snprintf(bundle->record_name, sizeof bundle->record_name, "%s", record_name);
    DS_TRY(make_folder(bundle, task));
    DS_TRY(read_earlier(bundle, task));
    return try_writing(bundle, task);
}

/* A file system without locks goes unguarded. */
ds_status ds_bundle_lock(ds_bundle *bundle, ds_task *task)
{
    if (flock(bundle->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return DS_OK;
    bundle->is_new = false;
    return ds_fail(task, DS_EIO, "another run is writing to %s. Wait, or choose another -o",
                   bundle->folder);
}

void ds_bundle_protect(ds_bundle *bundle, const char *path)
{
    struct stat input, listed;
    if (!path || stat(path, &input) != 0)
        return;
    const char *name;
    json_t *entry;
    json_object_foreach (earlier_files(bundle), name, entry)
        if (stat(path_of(bundle, name).text, &listed) == 0 && listed.st_dev == input.st_dev &&
            listed.st_ino == input.st_ino)
            json_object_set_new(bundle->inputs, name, json_true());
}

ds_status ds_bundle_begin(ds_bundle *bundle, const char *name, ds_task *task, FILE **out)
{
    if (!ds_reserve(&bundle->outputs, &bundle->capacity, bundle->n_outputs + 1, sizeof(ds_output)))
        return ds_no_memory(task, "the list of files");
    ds_output *output = &bundle->outputs[bundle->n_outputs++];
    DS_TRY(ds_output_open(output, path_of(bundle, name).text, task));
    *out = output->file;
    return DS_OK;
}

ds_status ds_bundle_end(ds_bundle *bundle, json_t *about, ds_task *task)
{
    ds_output *output = &bundle->outputs[bundle->n_outputs - 1];
    json_t *entry = about ? about : json_object();
    ds_status status = ds_output_close(output, task);
    if (status == DS_OK && !ds_json_add_checksum(entry, output->temporary))
        status = ds_fail(task, DS_EIO, "cannot read back %s: %s", output->path, strerror(errno));
    if (status == DS_OK && json_object_set(bundle->files, strrchr(output->path, '/') + 1, entry))
        status = ds_fail(task, DS_EIO, "cannot record %s: its name is not UTF-8", output->path);
    json_decref(entry);
    return status;
}

/* Sorts the earlier files: each that is not rewritten joins `files` or `outdated`. */
static ds_status judge_earlier(ds_bundle *bundle, const json_t *record,
                               ds_still_valid_fn *still_valid, json_t *files, json_t *outdated,
                               ds_task *task)
{
    const char *name;
    json_t *entry;
    json_object_foreach (bundle->files, name, entry)
        if (!json_object_get(earlier_files(bundle), name))
            DS_TRY(ds_bundle_claim(bundle, name, task));
    json_object_foreach (earlier_files(bundle), name, entry) {
        const standing found = standing_of(bundle, name);
        const bool rewritten = json_object_get(bundle->files, name) != NULL;
        int failed = 0;
        if (found == ABSENT)
            continue;
        if (found != OURS && rewritten)
            return refuse(bundle, name, found, task);
        if (found != OURS) {
            ds_note(task, "%s was left alone; %s does not describe it.", path_of(bundle, name).text,
                    bundle->record_name);
        } else if (!rewritten && still_valid && still_valid(record, bundle->earlier, entry)) {
            if (!json_object_get(entry, "command"))
                json_object_set(entry, "command", json_object_get(bundle->earlier, "command"));
            failed = json_object_set(files, name, entry);
        } else if (!rewritten) {
            failed = json_object_set(outdated, name, entry);
        }
        if (failed)
            return ds_no_memory(task, "the list of files");
    }
    return DS_OK;
}

static ds_status stage_record(const char *path, const json_t *record, json_t *files,
                              ds_output *output, ds_task *task)
{
    DS_TRY(ds_output_open(output, path, task));
    json_t *whole = json_pack("{ss si}", "program", PROGRAM, "format_version", DS_RECORD_VERSION);
    const bool failed = json_object_update_new(whole, json_deep_copy(record)) ||
                        json_object_set(whole, "files", files) ||
                        json_dumpf(whole, output->file, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(whole);
    fputc('\n', output->file);
    DS_TRY(ds_output_close(output, task));
    return failed ? ds_no_memory(task, "the record") : DS_OK;
}

static ds_status make_attic(const ds_bundle *bundle, file_path *attic, ds_task *task)
{
    for (unsigned n = 1;; n++) {
        char name[32];
        snprintf(name, sizeof name, "earlier.%u", n);
        *attic = path_of(bundle, name);
        if (mkdir(attic->text, 0777) == 0)
            return DS_OK;
        if (errno != EEXIST)
            return ds_fail(task, DS_EIO, "cannot make %s: %s", attic->text, strerror(errno));
    }
}

/* Outdated results may have taken hours, so they move to a folder with a record of their own. */
static ds_status set_aside(const ds_bundle *bundle, json_t *outdated, ds_task *task)
{
    file_path attic;
    if (json_object_size(outdated) == 0)
        return DS_OK;
    DS_TRY(make_attic(bundle, &attic, task));
    ds_output record = {0};
    ds_status status = stage_record(join(attic.text, bundle->record_name).text, bundle->earlier,
                                    outdated, &record, task);
    if (status == DS_OK)
        status = ds_output_publish(&record, false, task);
    ds_output_free(&record);
    DS_TRY(status);
    const char *name;
    json_t *entry;
    json_object_foreach (outdated, name, entry)
        if (rename(path_of(bundle, name).text, join(attic.text, name).text) != 0)
            return ds_fail(task, DS_EIO, "cannot move %s: %s", path_of(bundle, name).text,
                           strerror(errno));
    ds_note(task, "Results from other data or options were moved to %s.", attic.text);
    return DS_OK;
}

static ds_status remove_rewritten(const ds_bundle *bundle, ds_task *task)
{
    const char *name;
    json_t *entry;
    json_object_foreach (bundle->files, name, entry)
        if (json_object_get(earlier_files(bundle), name) &&
            unlinkat(bundle->descriptor, name, 0) != 0 && errno != ENOENT)
            return ds_fail(task, DS_EIO, "cannot replace %s: %s", path_of(bundle, name).text,
                           strerror(errno));
    return DS_OK;
}

/* Old files go, then the record changes, then new files come. Wherever this is cut short, each file
 * that is present is one that the record describes. */
ds_status ds_bundle_commit(ds_bundle *bundle, const json_t *record, ds_still_valid_fn *still_valid,
                           ds_task *task)
{
    json_t *files = json_copy(bundle->files), *outdated = json_object();
    ds_output staged = {0};
    ds_status status = judge_earlier(bundle, record, still_valid, files, outdated, task);
    if (status == DS_OK)
        status =
            stage_record(path_of(bundle, bundle->record_name).text, record, files, &staged, task);
    if (status == DS_OK)
        status = set_aside(bundle, outdated, task);
    if (status == DS_OK)
        status = remove_rewritten(bundle, task);
    if (status == DS_OK)
        status = ds_output_publish(&staged, bundle->earlier != NULL, task);
    for (size_t i = 0; status == DS_OK && i < bundle->n_outputs; i++)
        status = ds_output_publish(&bundle->outputs[i], false, task);
    ds_output_free(&staged);
    json_decref(outdated);
    json_decref(files);
    return status;
}

void ds_bundle_free(ds_bundle *bundle)
{
    if (!bundle)
        return;
    for (size_t i = 0; i < bundle->n_outputs; i++)
        ds_output_free(&bundle->outputs[i]);
    if (bundle->is_new)
        rmdir(bundle->folder); /* fails unless it is empty */
    if (bundle->descriptor >= 0)
        close(bundle->descriptor);
    json_decref(bundle->earlier);
    json_decref(bundle->inputs);
    json_decref(bundle->files);
    free(bundle->outputs);
    free(bundle);
}
