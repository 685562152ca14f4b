#include "ui/saved.h"

#include "core/io/output.h"
#include "core/store/key.h"
#include "ui/app.h"
#include "ui/saved_form.h"
#include "ui/select.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char FORMAT[] = "demescope state";
enum { VERSION = 1, LOCK_TRIES = 100, LOCK_PAUSE_US = 10000 };

/* Seconds that a lesser change waits, and between looks at a save that is under way. */
static const double WAIT = 0.2, GLANCE = 0.02;

struct ui_saved {
    const ds_dataset *data;
    ui_state fresh;
    ds_text stem; /* the file's path without ".json" */
    ds_text path, origin, notes;
    double due; /* 0 while nothing waits */
    pthread_t writer;
    bool writing; /* `writer` has yet to be joined */
    atomic_bool written;
    ui_state tried; /* at the last attempt to save; constant while `writing` */
    bool scripted;  /* `tried` is a script's doing, and needs no saving */

    /* These are the writer's while there is one. */
    json_t *members;   /* as this explorer last read or wrote them */
    struct stat seen;  /* the file at that time; zeros for none */
    ui_state state;    /* what `members` stands for */
    bool unrestored;   /* the file holds a view that this explorer did not start from */
    const char *brief; /* of `news`, which the user has yet to be told */
    ds_text news;
};

DS_PRINTF(3, 4) static void tell(ui_saved *self, const char *brief, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(&self->news, format, arguments);
    va_end(arguments);
    ds_text_append(&self->news, "\n", 1);
    self->brief = brief;
}

static void join_writer(ui_saved *self)
{
    if (self->writing)
        pthread_join(self->writer, NULL);
    self->writing = false;
}

/* Waits for the writer. Returns whether there was anything to tell. */
static bool pass_on_news(ui_app *app)
{
    ui_saved *self = app->saved;
    join_writer(self);
    if (!self->brief)
        return false;
    if (!strstr(ds_text_string(&self->notes), ds_text_string(&self->news)))
        ds_text_printf(&self->notes, "%s", ds_text_string(&self->news));
    snprintf(app->message, sizeof app->message, "%s (n tells more)", self->brief);
    ui_app_changed(app);
    ds_text_clear(&self->news);
    self->brief = NULL;
    return true;
}

/* Data are known by where they are, which outlasts new labels, samples and markers. A pipe is
 * nowhere, so it is known by its samples. */
static ds_key identify(const ds_dataset *data, ds_text *origin)
{
    for (size_t i = 0; i < data->files.n; i++) {
        const char *file = ds_strings_at(&data->files, i), *slash = strrchr(file, '/');
        char *real = strcmp(slash ? slash + 1 : file, data->name) ? NULL : realpath(file, NULL);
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
static int lock(const ui_saved *self)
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

static void name_aside(const ui_saved *self, size_t number, ds_text *path)
{
    ds_text_clear(path);
    ds_text_printf(path, "%s.aside-%zu.json", self->stem.bytes, number);
}

/* The highest number among the files that were set aside, or 0. */
static size_t last_aside(const ui_saved *self)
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
static ds_status set_aside(ui_saved *self, const char *brief, const char *cause, ds_task *task)
{
    ds_text aside = {0};
    struct stat facts;
    size_t number = last_aside(self);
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
static const char *fault_of(const ui_saved *self, const json_t *document, ds_arena *arena,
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
static ds_status load(ui_saved *self, ds_arena *arena, ui_state *state, json_t **members,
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

static struct stat look_at(const ui_saved *self)
{
    struct stat facts;
    return stat(self->path.bytes, &facts) == 0 ? facts : (struct stat){0};
}

/* Takes the groups that another explorer has saved meanwhile. If the file is gone, this one's are
 * all there is. */
static ds_status catch_up(ui_saved *self, ds_task *task)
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

static ds_status write_file(const ui_saved *self, json_t *members, ds_task *task)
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

static ds_status save(ui_saved *self, ds_task *task)
{
    DS_TRY(catch_up(self, task));
    if (self->unrestored && look_at(self).st_ino)
        DS_TRY(set_aside(self, "The saved view was set aside; :restore returns to it",
                         "you went on from a script", task));
    self->unrestored = false;
    const ui_change change = {self->data, &self->fresh, &self->state, &self->tried};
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
    self->state = self->tried;
    self->seen = look_at(self);
    return DS_OK;
}

static void *write_state(void *saved)
{
    ui_saved *self = saved;
    const int held = lock(self);
    ds_task task = {0};
    if (save(self, &task) != DS_OK)
        tell(self, "Your changes could not be saved", "Changes were not saved: %s", task.message);
    unlock(held);
    self->written = true;
    return NULL;
}

/* Long lists of IDs, a slow disk or another explorer's lock would keep keys waiting. */
static void start_writer(ui_saved *self, const ui_state *state)
{
    const bool scripted = self->scripted && !ui_states_differ(&self->tried, state, false);
    self->due = 0;
    self->tried = *state;
    self->scripted = scripted;
    if (scripted || !ui_states_differ(&self->state, state, false))
        return;
    self->written = false;
    self->writing = pthread_create(&self->writer, NULL, write_state, self) == 0;
    if (!self->writing)
        write_state(self);
}

void ui_save_now(ui_app *app)
{
    if (!app->saved)
        return;
    join_writer(app->saved);
    start_writer(app->saved, &app->state);
    pass_on_news(app);
}

double ui_save_soon(ui_app *app)
{
    ui_saved *self = app->saved;
    if (!self)
        return -1;
    if (self->writing && !self->written)
        return GLANCE;
    if (pass_on_news(app))
        return 0;
    if (!ui_states_differ(&self->tried, &app->state, false))
        return -1;
    const double now = ds_now();
    if (self->due == 0)
        self->due = now + WAIT;
    if (now < self->due && !ui_states_differ(&self->tried, &app->state, true))
        return self->due - now;
    start_writer(self, &app->state);
    return GLANCE;
}

void ui_save_not(ui_app *app)
{
    if (!app->saved)
        return;
    join_writer(app->saved);
    app->saved->tried = app->state;
    app->saved->scripted = true;
}

ds_status ui_save_copy(ui_app *app, const char *cause, ds_task *task)
{
    ui_saved *self = app->saved;
    if (!self || app->script.playing)
        return DS_OK;
    ui_save_now(app);
    if (ui_states_differ(&self->state, &app->state, false) || !look_at(self).st_ino)
        return DS_OK;
    const int held = lock(self);
    const ds_status status = set_aside(self, "A copy of the state was made", cause, task);
    unlock(held);
    pass_on_news(app);
    return status;
}

static ds_status read_aside(ui_app *app, size_t number, ui_state *state, ds_task *task)
{
    ds_text path = {0};
    name_aside(app->saved, number, &path);
    json_t *document = json_load_file(ds_text_string(&path), JSON_REJECT_DUPLICATES, NULL);
    const bool exists = access(ds_text_string(&path), F_OK) == 0;
    const char *fault = exists ? fault_of(app->saved, document, &app->made, state) : "it is gone";
    json_decref(document);
    ds_text_free(&path);
    if (fault)
        return ds_fail(task, DS_EINPUT, "Copy %zu cannot be restored: %s", number, fault);
    const ds_scope *scope = ui_scope_for(app, app->saved->data, state);
    return scope && ui_fit_to_scope(&app->made, scope, state)
               ? DS_OK
               : ds_no_memory(task, "the saved state");
}

static ds_status restore_copy(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(ui_need_data(app, task));
    if (app->saved)
        pass_on_news(app);
    const size_t last = app->saved ? last_aside(app->saved) : 0;
    size_t number = last;
    if (last == 0)
        return ds_fail(task, DS_EUSAGE, "No earlier state of these data was set aside");
    if (argument[0])
        DS_TRY(ui_choose_number(argument, "The number of the copy", 1, last, &number, task));
    ui_state state = app->fresh;
    DS_TRY(read_aside(app, number, &state, task));
    if (app->state.groups)
        DS_TRY(ui_save_copy(app, "you restored another", task));
    app->state = state;
    app->undo.forced = true;
    ds_note(task, "Restored copy %zu of %zu. u undoes that", number, last_aside(app->saved));
    return DS_OK;
}

const ui_command ui_restore_command = {
    .name = "restore",
    .usage = "[N]",
    .help = "Return to the state before a reset, even another day's",
    .setting = true,
    .run = restore_copy,
};

static void announce(ui_app *app)
{
    const ui_state *state = &app->state;
    const size_t n_groups = ui_group_count(state->groups);
    ds_text what = {0};
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        if (ds_option_equal(option, &state->options, &app->fresh.options))
            continue;
        ds_text_printf(&what, ", %s ", option->name);
        ds_option_format(option, &state->options, &what);
    }
    if (n_groups)
        ds_text_printf(&what, ", %zu group%s", n_groups, n_groups == 1 ? "" : "s");
    ds_text_printf(&what, "%s%s%s", state->drill ? ", drill-down" : "",
                   state->selection ? ", selection" : "",
                   state->hidden || state->isolated ? ", hidden points" : "");
    snprintf(app->message, sizeof app->message, "Restored (:reset starts afresh): view%s",
             ds_text_string(&what));
    ds_text_free(&what);
}

/* What had to be cut to fit these data counts as unchanged, so the file keeps all of it. */
static ds_status restore(ui_app *app, bool wanted, ds_task *task)
{
    ui_saved *self = app->saved;
    const ui_state early = app->state;
    ui_state state = app->fresh;
    self->seen = look_at(self);
    DS_TRY(load(self, &app->made, &state, &self->members, task));
    pass_on_news(app);
    self->unrestored = self->members && !wanted;
    if (!self->members || !wanted) {
        json_t *all = self->members;
        self->members = json_pack("{sO*}", "groups", json_object_get(all, "groups"));
        json_decref(all);
        state = app->fresh;
    }
    const ds_scope *scope = self->members ? ui_scope_for(app, self->data, &state) : NULL;
    if (!scope || !ui_fit_to_scope(&app->made, scope, &state))
        return ds_no_memory(task, "the saved state");
    ui_follow_view(&state);
    app->state = self->state = self->tried = state;
    if (wanted && !self->notes.length && ui_states_differ(&state, &app->fresh, false))
        announce(app);
    for (const ui_member *member = ui_members; member < ui_members + ui_n_members; member++)
        if (ui_member_differs(member, &early, &app->fresh))
            ui_member_copy(member, &app->state, &early);
    ui_follow_view(&app->state);
    app->state.page = early.page;
    return DS_OK;
}

void ui_saved_open(ui_app *app, const ds_dataset *data, bool wanted)
{
    const char *folder = ds_study_saved_folder(app->study);
    ui_saved *self = app->saved = folder ? ds_alloc(1, sizeof *self) : NULL;
    if (!self)
        return;
    self->data = data;
    self->fresh = app->fresh;
    ds_text_printf(&self->stem, "%s/%s", folder, ds_key_hex(identify(data, &self->origin)).text);
    ds_text_printf(&self->path, "%s.json", ds_text_string(&self->stem));
    ds_task task = {0};
    const bool named = !self->stem.failed && !self->path.failed;
    const int held = named ? lock(self) : -1;
    const ds_status status =
        named ? restore(app, wanted, &task) : ds_no_memory(&task, "the saved state");
    unlock(held);
    if (status == DS_OK)
        return;
    /* A file that could not be read must not be written over. */
    ui_saved_free(self);
    app->saved = NULL;
    snprintf(app->message, sizeof app->message, "Nothing will be saved: %.900s", task.message);
}

void ui_saved_free(ui_saved *saved)
{
    if (!saved)
        return;
    join_writer(saved);
    json_decref(saved->members);
    ds_text_free(&saved->news);
    ds_text_free(&saved->stem);
    ds_text_free(&saved->path);
    ds_text_free(&saved->origin);
    ds_text_free(&saved->notes);
    free(saved);
}

const char *ui_saved_notes(const ui_saved *saved)
{
    return saved ? ds_text_string(&saved->notes) : "";
}
