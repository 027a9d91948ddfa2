/* Writes the man page and the completions from the tables that the program itself uses. */
#pragma once

#include "shared/cli/cli.h"

typedef struct {
    const char *word, *description;
} Candidate;

/* What may be typed in one slot. Every shell's script looks slots up by these names:
 *   "options COMMAND"  its options; the overview's COMMAND is empty
 *   "value OPTION"     exists just for an option that takes a value
 *   "first COMMAND"    the word after it
 *   "more COMMAND"     each further word
 * A word in angle brackets stands for what only the shell knows: <file>, <folder>, or <none>. */
typedef struct {
    const char *name;
    LIST(Candidate) candidates;
} Slot;

typedef LIST(Slot) Slots;

Slots completion_slots(void);

/* Each returns the template with the generated parts in place of its @MARKS@, or NULL for a shell
 * that is not known. */
const char *completion_script(const char *shell, const char *template);
const char *man_page(const char *template, const char *date);
