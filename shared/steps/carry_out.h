/* The part of the runner that writes: note, prepare, journal, apply, and tidy or roll back. */
#pragma once

#include "shared/steps/runner.h"

/* Says why the steps may rest on a file that could not be read. */
Error steps_read_error(Steps steps);

/* `steps` are those of the change set that change something. `entry` gets their new journal entry,
 * if they have one. An error says what stands afterwards. */
Error steps_carry_out(const ChangeSet *change_set, Steps steps, JournalEntry *entry);

/* Makes the steps that take back those of a change. `kept` is as in step_plan_undo. */
Error steps_plan_undo(Steps done, Steps *undo, StrList *kept);

/* Takes back steps that were just carried out. If they are all of the entry's, neither side's next
 * undo meets it. */
Error steps_take_back(Steps done, bool are_all, const JournalEntry *entry, StrList *kept);
