/* The commands of ui_selection_commands that are defined outside select.c. */
#ifndef UI_SELECT_H
#define UI_SELECT_H

#include "ui/command.h"

extern const ui_command ui_box_command;
extern const ui_command ui_drill_command, ui_drop_command, ui_up_command;
extern const ui_command ui_group_command, ui_adopt_command, ui_ungroup_command;
extern const ui_command ui_set_command;
extern const ui_command ui_undo_command, ui_redo_command, ui_reset_command, ui_restore_command;

#endif
