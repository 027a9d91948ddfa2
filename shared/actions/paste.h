/* The face of an action that the user pastes. */
#pragma once

#include "shared/actions/action.h"

/* One line, with no control character in it. */
typedef struct {
    Place place;
    const char *text;
    bool runs_wslcuda;
} PasteLine;

typedef LIST(PasteLine) PasteLines;

/* Gives none for an action that has no short equivalent of `fix`. */
PasteLines action_lines(const Action *action);

/* In order. Settings for .wslconfig that follow each other share one line. */
PasteLines actions_lines(Actions actions);
