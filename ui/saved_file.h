/* The file that holds a state, which other explorers may share, and the copies set aside from it.
 * One thread at a time may use it. */
#ifndef UI_SAVED_FILE_H
#define UI_SAVED_FILE_H

#include "ui/state.h"

#include <jansson.h>
#include <sys/stat.h>

typedef struct {
    const ds_dataset *data;
    ui_state fresh;
    ds_text stem; /* the path without ".json" */
    ds_text path, origin;
    json_t *members;   /* as this explorer last read or wrote them */
    struct stat seen;  /* the file at that time; zeros for none */
    ui_state state;    /* what `members` stands for; the caller sets it after reading */
    bool unrestored;   /* the file holds a view that this explorer did not start from */
    const char *brief; /* of `news`, which the user has yet to be told */
    ds_text news;
} ui_saved_file;

/* Free it also after a failure. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_saved_file_init(ui_saved_file *self, const char *folder,
                                           const ds_dataset *data, const ui_state *fresh,
                                           ds_task *task);
void ui_saved_file_free(ui_saved_file *self);

/* Comes before any write. Sets the saved members in `state` if they are `wanted`. A damaged file is
 * set aside. Errors: DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_saved_file_read(ui_saved_file *self, bool wanted, ds_arena *arena,
                                           ui_state *state, ds_task *task);
void ui_saved_file_write(ui_saved_file *self, const ui_state *state); /* a failure is news */

/* Copies are numbered from 1, so the last is 0 if there is none. */
DS_MUST_CHECK ds_status ui_saved_file_copy(ui_saved_file *self, const char *cause, ds_task *task);
size_t ui_saved_file_last_copy(const ui_saved_file *self);
DS_MUST_CHECK ds_status ui_saved_file_read_copy(const ui_saved_file *self, size_t number,
                                                ds_arena *arena, ui_state *state, ds_task *task);

#endif
