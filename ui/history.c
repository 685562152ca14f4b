#include "ui/history.h"

#include "core/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char HEADING[] = "demescope history 1\n";
/* The file is cut back to this many lines once it has twice as many. */
static const size_t KEPT_LINES = 500;

static bool find_path(const char *folder, char path[PATH_MAX])
{
    return folder && snprintf(path, PATH_MAX, "%s/history", folder) < PATH_MAX;
}

static bool read_lines(FILE *file, ds_strings *lines)
{
    char *line = NULL;
    size_t room = 0;
    bool sound = getline(&line, &room, file) > 0 && strcmp(line, HEADING) == 0;
    while (sound && getline(&line, &room, file) > 0)
        sound = ds_strings_add(lines, line, strcspn(line, "\n"));
    free(line);
    return sound;
}

static bool write_newest(const ds_strings *lines, const char *path, bool replace)
{
    ds_output output = {0};
    ds_task task = {0};
    bool written = ds_output_open(&output, path, &task) == DS_OK &&
                   fchmod(fileno(output.file), S_IRUSR | S_IWUSR) == 0;
    if (written) {
        fputs(HEADING, output.file);
        for (size_t i = lines->n - ds_min(lines->n, KEPT_LINES); i < lines->n; i++)
            fprintf(output.file, "%s\n", ds_strings_at(lines, i));
        written = ds_output_close(&output, &task) == DS_OK &&
                  ds_output_publish(&output, replace, &task) == DS_OK;
    }
    ds_output_free(&output);
    return written;
}

void ui_history_load(ui_history *history, const char *folder)
{
    char path[PATH_MAX];
    if (history->loaded || !find_path(folder, path))
        return;
    history->loaded = true;
    FILE *file = fopen(path, "re");
    if (!file) {
        history->persists = errno == ENOENT && write_newest(&history->lines, path, false);
        return;
    }
    history->persists = read_lines(file, &history->lines);
    fclose(file);
    if (history->persists && history->lines.n >= 2 * KEPT_LINES)
        write_newest(&history->lines, path, true);
}

/* Appending, so that explorers side by side lose none of each other's lines. */
void ui_history_add(ui_history *history, const char *folder, const char *line)
{
    ds_strings *lines = &history->lines;
    char path[PATH_MAX];
    if ((lines->n && strcmp(ds_strings_at(lines, lines->n - 1), line) == 0) ||
        !ds_strings_add(lines, line, strlen(line)) || !history->persists ||
        !find_path(folder, path))
        return;
    const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return;
    dprintf(file, "%s\n", line);
    close(file);
}
