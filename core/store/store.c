#include "core/store/store.h"

#include "core/base/alloc.h"
#include "core/io/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Begins every entry. Raise the number when the layout of entries or of results changes. */
static const char SIGNATURE[] = "demescope cache entry 1\n";
static const char SUFFIX[] = ".entry";
/* A part-written entry this old was left by a process that was killed. */
enum { ABANDONED_SECONDS = 3600 };

struct ds_store {
    ds_text entries, saved;
    uint64_t most_bytes;
    uint64_t n_bytes; /* as of the last survey, and what we wrote since */
    bool surveyed;
};

/* Other users must be able neither to read results nor to plant them. */
static ds_status make_private_folder(ds_text *path, ds_task *task)
{
    for (char *slash = path->bytes; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path->bytes, 0700);
        *slash = '/';
    }
    struct stat facts;
    if ((mkdir(path->bytes, 0700) != 0 && errno != EEXIST) || stat(path->bytes, &facts) != 0)
        return ds_fail(task, DS_EIO, "cannot make %s: %s", path->bytes, strerror(errno));
    if (!S_ISDIR(facts.st_mode) || facts.st_uid != geteuid() || facts.st_mode & (S_IWGRP | S_IWOTH))
        return ds_fail(task, DS_EIO, "%s is not a folder that only you can write to", path->bytes);
    return DS_OK;
}

static ds_status make_folder(const char *folder, const char *name, ds_task *task, ds_text *path)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (folder)
        ds_text_printf(path, "%s/%s", folder, name);
    else if (base && base[0] == '/')
        ds_text_printf(path, "%s/demescope/%s", base, name);
    else if (home && home[0] == '/')
        ds_text_printf(path, "%s/.cache/demescope/%s", home, name);
    else
        return ds_fail(task, DS_EIO, "neither XDG_CACHE_HOME nor HOME names a folder");
    return path->failed ? ds_no_memory(task, "the cache") : make_private_folder(path, task);
}

ds_status ds_store_open(const char *folder, uint64_t most_bytes, ds_task *task, ds_store **out)
{
    ds_store *store = ds_alloc(1, sizeof *store);
    if (!store)
        return ds_no_memory(task, "the cache");
    store->most_bytes = most_bytes;
    ds_status status = make_folder(folder, "entries", task, &store->entries);
    if (status == DS_OK)
        status = make_folder(folder, "saved", task, &store->saved);
    if (status == DS_OK)
        *out = store;
    else
        ds_store_free(store);
    return status;
}

void ds_store_free(ds_store *store)
{
    if (store) {
        ds_text_free(&store->entries);
        ds_text_free(&store->saved);
    }
    free(store);
}

const char *ds_store_saved_folder(const ds_store *store)
{
    return store->saved.bytes;
}

static void path_of(const ds_store *store, ds_key key, char *path)
{
    snprintf(path, PATH_MAX, "%s/%s%s", store->entries.bytes, ds_key_hex(key).text, SUFFIX);
}

/* The checksum starts from the key, so an entry under another's name counts as damaged. */
static void whole_layout(ds_entry *entry, ds_layout layout, void *object)
{
    char signature[sizeof SIGNATURE];
    memcpy(signature, SIGNATURE, sizeof signature);
    ds_entry_move(entry, signature, sizeof signature - 1);
    entry->failed |= strcmp(signature, SIGNATURE) != 0;
    layout(entry, object);
    const ds_key computed = entry->checksum;
    ds_key stored = computed;
    ds_entry_move(entry, &stored, sizeof stored);
    entry->failed |= !ds_key_equal(stored, computed);
}

bool ds_store_read(ds_store *store, ds_key key, ds_layout layout, void *object)
{
    char path[PATH_MAX];
    path_of(store, key, path);
    ds_entry entry = {.reading = true, .file = fopen(path, "rbe"), .checksum = key};
    if (!entry.file)
        return false;
    struct stat facts;
    entry.left = fstat(fileno(entry.file), &facts) == 0 ? (uint64_t)facts.st_size : 0;
    whole_layout(&entry, layout, object);
    if (!entry.failed)
        futimens(fileno(entry.file), NULL);
    fclose(entry.file);
    return !entry.failed;
}

typedef struct {
    double used;
    uint64_t size;
    char name[DS_KEY_DIGITS + sizeof SUFFIX];
} listed;

static bool starts_as_entry(const char *name)
{
    return strspn(name, "0123456789abcdef") == DS_KEY_DIGITS &&
           strncmp(name + DS_KEY_DIGITS, SUFFIX, sizeof SUFFIX - 1) == 0;
}

static int compare_use(const void *left, const void *right)
{
    const listed *a = left, *b = right;
    return (a->used > b->used) - (a->used < b->used);
}

/* Counts the entries, and if they are too many removes the least recently used, down to three
 * quarters so that the next survey is some way off. Files with other names are not ours. */
static void survey(ds_store *store)
{
    DIR *folder = opendir(store->entries.bytes);
    if (!folder)
        return;
    listed *list = NULL;
    size_t n = 0, capacity = 0;
    store->n_bytes = 0;
    store->surveyed = true;
    for (const struct dirent *file; (file = readdir(folder));) {
        const char *name = file->d_name;
        struct stat facts;
        if (!starts_as_entry(name + (name[0] == '.')) ||
            fstatat(dirfd(folder), name, &facts, 0) != 0)
            continue;
        if (name[0] == '.' && time(NULL) - facts.st_mtime > ABANDONED_SECONDS)
            unlinkat(dirfd(folder), name, 0);
        if (strlen(name) + 1 != sizeof list->name ||
            !ds_reserve(&list, &capacity, n + 1, sizeof *list))
            continue;
        list[n] = (listed){(double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec,
                           (uint64_t)facts.st_size, ""};
        memcpy(list[n].name, name, sizeof list->name);
        store->n_bytes += list[n++].size;
    }
    if (list && store->n_bytes > store->most_bytes) {
        qsort(list, n, sizeof *list, compare_use);
        for (size_t i = 0; i < n && store->n_bytes > store->most_bytes / 4 * 3; i++) {
            unlinkat(dirfd(folder), list[i].name, 0);
            store->n_bytes -= list[i].size;
        }
    }
    free(list);
    closedir(folder);
}

ds_status ds_store_write(ds_store *store, ds_key key, ds_layout layout, const void *object,
                         ds_task *task)
{
    char path[PATH_MAX];
    path_of(store, key, path);
    ds_output output = {0};
    ds_status status = ds_output_open(&output, path, task);
    ds_entry entry = {.file = output.file, .left = store->most_bytes / 2, .checksum = key};
    if (status == DS_OK) {
        fchmod(fileno(output.file), 0600);
        whole_layout(&entry, layout, (void *)object);
        status = ds_output_close(&output, task);
    }
    if (status == DS_OK && !entry.failed)
        status = ds_output_publish(&output, true, task);
    ds_output_free(&output);
    store->n_bytes += store->most_bytes / 2 - entry.left;
    if (!store->surveyed || store->n_bytes > store->most_bytes)
        survey(store);
    return status;
}
