/* What a command says of itself as a whole, however many change sets and sides it takes. */
#pragma once

#include "shared/base/str.h"

/* From now on no plan says "Done": the command measures more than they do, and says it last. */
void verdict_hold(void);
bool verdict_is_held(void);

/* The command is a stage of `up`, which has the last word. Windows tells the distro so through this
 * variable. */
#define STAGE_VARIABLE "WSLCUDA_IS_STAGE"
void verdict_become_stage(void);
bool verdict_is_stage(void);

/* A change set, or the other side, has left a change. */
void verdict_note_change(void);
bool verdict_has_change(void);

/* Other parts of the command may change something, before or after the one at hand. */
void verdict_note_parts(void);

/* "Nothing was changed.", or what is true of the part at hand alone. */
const char *verdict_unchanged(void);

/* The error, and then that sentence. NULL for no error. */
Error verdict_unchanged_by(Error error);

void verdict_say_done(void);
void verdict_say_change_stands(void);
