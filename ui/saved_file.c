#include "ui/saved_file.h"

#include "core/io/output.h"
#include "core/store/key.h"
#include "ui/saved_form.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char FORMAT[] = "demescope state";
enum { VERSION = 1, LOCK_TRIES = 100, LOCK_PAUSE_US = 10000 };

DS_PRINTF(3, 4) static void tell(ui_saved_file *self, const char *brief, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(&self->news, format, arguments);
    va_end(arguments);
    ds_text_append(&self->news, "\n", 1);
    self->brief = brief;
}

/* Data are known by where they are, which outlasts new labels, samples and markers. A pipe is
 * nowhere, so it is known by its samples. */
static ds_key identify(const ds_dataset *data, ds_text *origin)
{
    for (size_t i = 0; i < data->files.n; i++) {
        const char *file = ds_strings_at(&data->files, i);
        char *real = strcmp(ds_base_name(file), data->name) ? NULL : realpath(file, NULL);
        struct stat facts;
        if (real && stat(real, &facts) == 0 && S_ISREG(facts.st_mode))
            ds_text_printf(origin, "%s", real);
        free(real);
        if (origin->length)
            return ds_key_mix_text((ds_key){0}, origin->bytes);
    }
    ds_key sum = {0};
    for (size_t sample = 0; sample < data->samples.n; sample++) {
        const ds_key own = ds_key_mix_text((ds_key){0}, data->samples.ids.at[sample]);
        sum = (ds_key){sum.low + own.low, sum.high + own.high};
    }
    return sum;
}

/* Returns a descriptor to close. An explorer that is stopped while it holds the lock, or a file
 * system without locks, must not keep this one from saving. */
static int lock(const ui_saved_file *self)
{
    ds_text path = {0};
    ds_text_printf(&path, "%s.lock", self->stem.bytes);
    const int file = path.failed ? -1 : open(path.bytes, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    ds_text_free(&path);
    for (int i = 0; file >= 0 && i < LOCK_TRIES; i++) {
        if (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        usleep(LOCK_PAUSE_US);
    }
    return file;
}

static void unlock(int file)
{
    if (file >= 0)
        close(file);
}

static void name_aside(const ui_saved_file *self, size_t number, ds_text *path)
{
    ds_text_clear(path);
    ds_text_printf(path, "%s.aside-%zu.json", self->stem.bytes, number);
}

size_t ui_saved_file_last_copy(const ui_saved_file *self)
{
    const char *name = strrchr(self->stem.bytes, '/') + 1;
    char *path = strndup(self->stem.bytes, (size_t)(name - self->stem.bytes));
    DIR *folder = path ? opendir(path) : NULL;
    static const char infix[] = ".aside-";
    size_t last = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *at = strstr(entry->d_name, infix);
        if (at && strncmp(entry->d_name, name, strlen(name)) == 0)
            last = ds_max(last, (size_t)strtoul(at + strlen(infix), NULL, 10));
    }
    if (folder)
        closedir(folder);
    free(path);
    return last;
}

/* Gives the file the next free name. Under the lock. */
static ds_status set_aside(ui_saved_file *self, const char *brief, const char *cause, ds_task *task)
{
    ds_text aside = {0};
    struct stat facts;
    size_t number = ui_saved_file_last_copy(self);
    do
        name_aside(self, ++number, &aside);
    while (!aside.failed && lstat(aside.bytes, &facts) == 0);
    /* A second name leaves no moment without the first; not every file system has them. */
    const bool moved = !aside.failed && (link(self->path.bytes, aside.bytes) == 0 ||
                                         rename(self->path.bytes, aside.bytes) == 0);
    const ds_status status =
        moved ? DS_OK
              : ds_fail(task, DS_EIO, "cannot set %s aside: %s", self->path.bytes, strerror(errno));
    if (moved)
        tell(self, brief, "%s: %s. It is kept as %s", brief, cause, aside.bytes);
    ds_text_free(&aside);
    return status;
}

/* Why the document cannot be used, or NULL once it is read into `state`. */
static const char *fault_of(const ui_saved_file *self, const json_t *document, ds_arena *arena,
                            ui_state *state)
{
    const char *format = json_string_value(json_object_get(document, "format"));
    const json_int_t version = json_integer_value(json_object_get(document, "version"));
    if (!format || strcmp(format, FORMAT) != 0 || version < 1)
        return "it is damaged";
    if (version > VERSION)
        return "a newer demescope wrote it";
    return ui_read_members(json_object_get(document, "state"), self->data, arena, state)
               ? NULL
               : "it is damaged";
}

/* Gives the members in the file, and reads them into `state`. One that cannot be used is set
 * aside, and then has none. Under the lock. */
static ds_status load(ui_saved_file *self, ds_arena *arena, ui_state *state, json_t **members,
                      ds_task *task)
{
    *members = NULL;
    FILE *file = fopen(self->path.bytes, "re");
    if (!file && errno == ENOENT)
        return DS_OK;
    if (!file)
        return ds_fail(task, DS_EIO, "cannot read %s: %s", self->path.bytes, strerror(errno));
    json_t *document = json_loadf(file, JSON_REJECT_DUPLICATES, NULL);
    fclose(file);
    ui_state read = *state;
    const char *fault = fault_of(self, document, arena, &read);
    if (!fault) {
        *members = json_incref(json_object_get(document, "state"));
        *state = read;
    }
    json_decref(document);
    if (arena->failed)
        return ds_no_memory(task, "the saved state");
    if (fault) {
        DS_TRY(set_aside(self, "The saved state was set aside", fault, task));
        unlink(self->path.bytes);
    }
    return DS_OK;
}

static struct stat look_at(const ui_saved_file *self)
{
    struct stat facts;
    return stat(self->path.bytes, &facts) == 0 ? facts : (struct stat){0};
}

/* Takes the groups that another explorer has saved meanwhile. If the file is gone, this one's are
 * all there is. */
static ds_status catch_up(ui_saved_file *self, ds_task *task)
{
    const struct stat now = look_at(self), *then = &self->seen;
    if (now.st_ino == then->st_ino && now.st_size == then->st_size &&
        now.st_mtim.tv_sec == then->st_mtim.tv_sec && now.st_mtim.tv_nsec == then->st_mtim.tv_nsec)
        return DS_OK;
    ds_arena arena = {0};
    ui_state unused = self->fresh;
    json_t *members;
    const ds_status status = load(self, &arena, &unused, &members, task);
    json_t *groups = json_object_get(members, "groups");
    const bool taken = !groups || json_object_set(self->members, "groups", groups) == 0;
    json_decref(members);
    ds_arena_free(&arena);
    return taken ? status : ds_no_memory(task, "the saved state");
}

static ds_status write_file(const ui_saved_file *self, json_t *members, ds_task *task)
{
    json_t *document = json_pack("{ss si so sO}", "format", FORMAT, "version", VERSION, "data",
                                 ui_json_text(ds_text_string(&self->origin)), "state", members);
    ds_output output = {0};
    ds_status status = document ? ds_output_open(&output, self->path.bytes, task)
                                : ds_no_memory(task, "the saved state");
    if (status == DS_OK && (fchmod(fileno(output.file), 0600) != 0 ||
                            json_dumpf(document, output.file, JSON_INDENT(1)) != 0))
        status = ds_fail(task, DS_EIO, "cannot write %s: %s", self->path.bytes, strerror(errno));
    if (status == DS_OK)
        status = ds_output_close(&output, task);
    if (status == DS_OK)
        status = ds_output_publish(&output, true, task);
    ds_output_free(&output);
    json_decref(document);
    return status;
}

static ds_status save(ui_saved_file *self, const ui_state *state, ds_task *task)
{
    DS_TRY(catch_up(self, task));
    if (self->unrestored && look_at(self).st_ino)
        DS_TRY(set_aside(self, "The saved view was set aside; :restore returns to it",
                         "you went on from a script", task));
    self->unrestored = false;
    const ui_change change = {self->data, &self->fresh, &self->state, state};
    json_t *members = json_copy(self->members);
    bool clashed = false;
    ds_status status = members && ui_write_members(members, &change, &clashed)
                           ? DS_OK
                           : ds_no_memory(task, "the saved state");
    if (status == DS_OK && clashed && look_at(self).st_ino)
        status = set_aside(self, "Groups saved elsewhere were set aside",
                           "the file had some of these samples in other groups", task);
    if (status == DS_OK)
        status = write_file(self, members, task);
    if (status != DS_OK) {
        json_decref(members);
        return status;
    }
    json_decref(self->members);
    self->members = members;
    self->state = *state;
    self->seen = look_at(self);
    return DS_OK;
}

void ui_saved_file_write(ui_saved_file *self, const ui_state *state)
{
    const int held = lock(self);
    ds_task task = {0};
    if (save(self, state, &task) != DS_OK)
        tell(self, "Your changes could not be saved", "Changes were not saved: %s", task.message);
    unlock(held);
}

ds_status ui_saved_file_read(ui_saved_file *self, bool wanted, ds_arena *arena, ui_state *state,
                             ds_task *task)
{
    ui_state unused = *state;
    const int held = lock(self);
    self->seen = look_at(self);
    const ds_status status = load(self, arena, wanted ? state : &unused, &self->members, task);
    unlock(held);
    DS_TRY(status);
    self->unrestored = self->members && !wanted;
    if (!self->members || !wanted) {
        json_t *all = self->members;
        self->members = json_pack("{sO*}", "groups", json_object_get(all, "groups"));
        json_decref(all);
    }
    return self->members ? DS_OK : ds_no_memory(task, "the saved state");
}

ds_status ui_saved_file_copy(ui_saved_file *self, const char *cause, ds_task *task)
{
    const int held = lock(self);
    const ds_status status =
        look_at(self).st_ino ? set_aside(self, "A copy of the state was made", cause, task) : DS_OK;
    unlock(held);
    return status;
}

ds_status ui_saved_file_read_copy(const ui_saved_file *self, size_t number, ds_arena *arena,
                                  ui_state *state, ds_task *task)
{
    ds_text path = {0};
    name_aside(self, number, &path);
    json_t *document = json_load_file(ds_text_string(&path), JSON_REJECT_DUPLICATES, NULL);
    const bool exists = access(ds_text_string(&path), F_OK) == 0;
    const char *fault = exists ? fault_of(self, document, arena, state) : "it is gone";
    json_decref(document);
    ds_text_free(&path);
    return fault ? ds_fail(task, DS_EINPUT, "Copy %zu cannot be restored: %s", number, fault)
                 : DS_OK;
}

ds_status ui_saved_file_init(ui_saved_file *self, const char *folder, const ds_dataset *data,
                             const ui_state *fresh, ds_task *task)
{
    *self = (ui_saved_file){.data = data, .fresh = *fresh};
    ds_text_printf(&self->stem, "%s/%s", folder, ds_key_hex(identify(data, &self->origin)).text);
    ds_text_printf(&self->path, "%s.json", ds_text_string(&self->stem));
    return self->stem.failed || self->path.failed ? ds_no_memory(task, "the saved state") : DS_OK;
}

void ui_saved_file_free(ui_saved_file *self)
{
    json_decref(self->members);
    ds_text_free(&self->news);
    ds_text_free(&self->stem);
    ds_text_free(&self->path);
    ds_text_free(&self->origin);
}
