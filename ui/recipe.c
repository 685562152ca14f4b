/* The `run` command that gives the numbers on the screen. */
#include "core/io/output.h"
#include "core/store/key.h"
#include "core/study/subset.h"
#include "ui/screen.h"

#include <string.h>
#include <sys/stat.h>

static bool is_printable(const char *word, bool ascii)
{
    ds_text plain = {0};
    ds_text_append_plain(&plain, word);
    bool printable = strcmp(ds_text_string(&plain), word) == 0;
    for (; ascii && *word; word++)
        printable &= !(*word & 0x80);
    ds_text_free(&plain);
    return printable;
}

/* Rows of a command for the shell, each short enough to be copied off the screen whole. */
typedef struct {
    ui_grid *grid;
    ds_text *out;
    int width, used;
} shell_line;

static void put(shell_line *line, const char *text)
{
    ds_text_printf(line->out, "%s", text);
    line->used += ui_text_width(line->grid, text);
}

static void continue_below(shell_line *line, const char *closing, const char *opening)
{
    ds_text_printf(line->out, "%s\\\n", closing);
    line->used = 0;
    put(line, opening);
}

/* What the screen cannot show is spelt in octal, within the $'' of POSIX.1-2024. */
static void put_word(shell_line *line, const char *word)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
    const bool bare = !word[strspn(word, safe)];
    const bool spelt = !is_printable(word, line->grid->theme.ascii);
    const char *opening = bare ? "" : spelt ? "$'" : "'", *closing = bare ? "" : "'";
    enum { MARGIN = 7 }; /* the widest character, a closing quote, a space and the backslash */
    put(line, line->used ? " " : "");
    if (line->used + ui_text_width(line->grid, word) + MARGIN > line->width && line->used > 2)
        continue_below(line, "", "  ");
    put(line, opening);
    for (size_t length; *word; word += length) {
        uint32_t code;
        char piece[8];
        length = spelt ? 1 : ds_max(ds_utf8_decode(word, strnlen(word, 4), &code), 1);
        if (spelt && !strchr(safe, *word))
            snprintf(piece, sizeof piece, "\\%03o", (unsigned char)*word);
        else
            snprintf(piece, sizeof piece, "%.*s%s", (int)length, word, *word == '\'' ? "\\''" : "");
        if (line->used + MARGIN > line->width)
            continue_below(line, closing, opening);
        put(line, piece);
    }
    put(line, closing);
}

/* `option` is NULL for an operand, and `path` if there is nothing to say. */
static void put_path(shell_line *line, const char *option, const char *path)
{
    if (!path)
        return;
    ds_text word = {0};
    ds_text_printf(&word, "%s%s", path[0] == '-' && path[1] ? "./" : "", path);
    if (option)
        put_word(line, option);
    put_word(line, ds_text_string(&word));
    ds_text_free(&word);
}

static void put_source(shell_line *line, const ds_source *source)
{
    static const char *const codes[] = {[DS_CODES_SEX] = "sex", [DS_CODES_AUTOSOMES] = "autosomes"};
    for (size_t i = 0; i < source->n_paths; i++)
        put_path(line, NULL, source->paths[i]);
    for (size_t i = 0; i < source->n_merged; i++)
        put_path(line, "--merge", source->merged[i]);
    put_path(line, "--pops", source->pops);
    put_path(line, "--place-on", source->place_on);
    put_path(line, "--keep", source->keep);
    put_path(line, "--remove", source->remove);
    put_path(line, "--layout", source->layout);
    put_path(line, "--sex-codes", codes[source->sex_codes]);
}

static void put_changed_options(shell_line *line, const ds_scope *scope)
{
    const ds_options unsuited = ds_options_default();
    const ds_options defaults = ds_options_for(scope->data, &unsuited);
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        ds_text name = {0}, value = {0}, usual = {0};
        ds_text_printf(&name, "--%s", option->name);
        ds_option_format(option, &scope->options, &value);
        ds_option_format(option, &defaults, &usual);
        if (strcmp(ds_text_string(&value), ds_text_string(&usual)) != 0) {
            put_word(line, ds_text_string(&name));
            if (option->kind != DS_FLAG)
                put_word(line, ds_text_string(&value));
        }
        ds_text_free(&name);
        ds_text_free(&value);
        ds_text_free(&usual);
    }
}

bool ui_write_recipe(ui_app *app, int width, ds_text *out)
{
    const ds_scope *scope = app->model.scope;
    if (!scope || scope != app->recipe_scope)
        return false;
    shell_line line = {&app->grid, out, width, 0};
    put(&line, "demescope run");
    put_source(&line, app->source);
    if (!ds_scope_has_own_reference(scope))
        put_path(&line, "--reference", app->source->reference);
    put_path(&line, "--subset", app->subset_path.length ? app->subset_path.bytes : NULL);
    put_changed_options(&line, scope);
    put_path(&line, "-o", "results");
    return true;
}

/* So that a script can be played again. */
static bool already_holds(const char *path, const ds_text *table)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    FILE *file = fopen(path, "re");
    size_t at = 0;
    while (file && at < table->length && getc(file) == (unsigned char)table->bytes[at])
        at++;
    const bool same = at == table->length && (size_t)facts.st_size == at;
    if (file)
        fclose(file);
    return same;
}

/* A file of our own is named for its content, so a command that was copied stays true. */
static ds_status save_subset(ui_app *app, const char *path, ds_task *task)
{
    const char *folder = ds_study_saved_folder(app->study);
    if (!path[0] && !folder)
        return ds_fail(task, DS_EUSAGE,
                       "Without a cache, name a file for the samples and groups: "
                       ":reproduce FILE");
    ds_text table = {0};
    ds_output output = {0};
    ds_subset_format(app->model.scope, &table);
    if (path[0])
        ds_text_printf(&app->subset_path, "%s", path);
    else
        ds_text_printf(&app->subset_path, "%s/%.16s.subset", folder,
                       ds_key_hex(ds_key_mix_text((ds_key){0}, ds_text_string(&table))).text);
    if (path[0] && !app->subset_path.failed && already_holds(path, &table)) {
        ds_text_free(&table);
        return DS_OK;
    }
    ds_status status = table.failed || app->subset_path.failed
                           ? ds_no_memory(task, "the subset")
                           : ds_output_open(&output, app->subset_path.bytes, task);
    if (status == DS_OK) {
        fputs(ds_text_string(&table), output.file);
        status = ds_output_close(&output, task);
    }
    if (status == DS_OK)
        status = ds_output_publish(&output, !path[0], task);
    ds_output_free(&output);
    ds_text_free(&table);
    return status;
}

static ds_status reproduce(ui_app *app, const char *argument, ds_task *task)
{
    if (!argument[0] && app->state.page == UI_RECIPE_PAGE &&
        app->recipe_scope == app->model.scope) {
        app->state.page = UI_PLOT_PAGE;
        return DS_OK;
    }
    DS_TRY(ui_app_update(app, task));
    if (!app->model.scope)
        return ds_fail(task, DS_EUSAGE, "The data are still being read");
    app->recipe_scope = NULL;
    ds_text_clear(&app->subset_path);
    if (argument[0] || !ds_scope_is_whole(app->model.scope))
        DS_TRY(save_subset(app, argument, task));
    app->recipe_scope = app->model.scope;
    app->state.page = UI_RECIPE_PAGE;
    app->state.scroll = 0;
    return DS_OK;
}

const ui_command ui_reproduce_command = {
    .name = "reproduce",
    .help = "The run command that gives these numbers",
    .keys = {{.key = '!'}},
    .usage = "[FILE]",
    .setting = true,
    .run = reproduce,
};
