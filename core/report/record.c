#include "core/report/record.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

json_t *ds_json_text(const char *raw)
{
    ds_text plain = {0};
    ds_text_append_plain(&plain, raw);
    json_t *text = plain.failed ? NULL : json_string(ds_text_string(&plain));
    ds_text_free(&plain);
    return text;
}

bool ds_json_add_checksum(json_t *entry, const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    XXH3_state_t *state = XXH3_createState();
    ssize_t length = -1;
    if (state) {
        char block[1 << 16];
        XXH3_64bits_reset(state);
        while ((length = read(file, block, sizeof block)) > 0)
            XXH3_64bits_update(state, block, (size_t)length);
    }
    const bool done =
        length == 0 &&
        json_object_update_new(
            entry, json_pack("{sI so}", "bytes", (json_int_t)facts.st_size, "xxh3",
                             json_sprintf("%016" PRIx64, XXH3_64bits_digest(state)))) == 0;
    XXH3_freeState(state);
    close(file);
    return done;
}

json_t *ds_json_files(const ds_strings *paths)
{
    json_t *files = json_array();
    for (size_t i = 0; i < paths->n; i++) {
        json_t *entry = json_pack("{so}", "path", ds_json_text(ds_strings_at(paths, i)));
        ds_json_add_checksum(entry, ds_strings_at(paths, i));
        if (json_array_append_new(files, entry) != 0) {
            json_decref(files);
            return NULL;
        }
    }
    return files;
}

static json_t *option_value(const ds_option *option, const ds_options *options)
{
    const void *field = (const char *)options + option->offset;
    if (option->kind == DS_FLAG)
        return json_boolean(*(const bool *)field);
    if (option->kind == DS_WHOLE)
        return json_integer((json_int_t)(*(const size_t *)field));
    if (option->kind == DS_SHARE && !isnan(*(const double *)field))
        return json_real(*(const double *)field);
    ds_text text = {0};
    ds_option_format(option, options, &text);
    json_t *value = text.failed ? NULL : json_string(ds_text_string(&text));
    ds_text_free(&text);
    return value;
}

json_t *ds_json_options(const ds_options *options)
{
    json_t *all = json_object();
    for (size_t i = 0; i < ds_n_options; i++) {
        const ds_option *option = &ds_option_table[i];
        if (json_object_set_new(all, option->name, option_value(option, options)) != 0) {
            json_decref(all);
            return NULL;
        }
    }
    return all;
}
