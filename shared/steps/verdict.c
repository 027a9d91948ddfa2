#include "shared/steps/verdict.h"

#include "shared/os/console.h"

static bool is_held, has_change, has_parts, is_stage;

void verdict_hold(void)
{
    is_held = true;
}

bool verdict_is_held(void)
{
    return is_held;
}

void verdict_become_stage(void)
{
    is_stage = is_held = has_parts = true;
}

bool verdict_is_stage(void)
{
    return is_stage;
}

void verdict_note_change(void)
{
    has_change = true;
}

bool verdict_has_change(void)
{
    return has_change;
}

void verdict_note_parts(void)
{
    has_parts = true;
}

const char *verdict_unchanged(void)
{
    return has_change || has_parts ? TR("Nothing of this part was changed.")
                                   : TR("Nothing was changed.");
}

Error verdict_unchanged_by(Error error)
{
    return error ? error_reworded(error, str_format("%s %s", error, verdict_unchanged())) : NULL;
}

void verdict_say_done(void)
{
    print("%s\n", TR("Done. To take it back: wslcuda undo"));
}

void verdict_say_change_stands(void)
{
    print_error("%s", TR("What was changed stands. To take it back: wslcuda undo"));
}
