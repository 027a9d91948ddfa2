/* Inputs for the property tests: the same ones in every run, and on both targets. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    unsigned state;
} Chance;

static inline size_t chance_below(Chance *chance, size_t bound)
{
    chance->state = chance->state * 1103515245U + 12345U;
    return (chance->state >> 16) % bound;
}

static inline const char *chance_pick(Chance *chance, StrList choices)
{
    return choices.items[chance_below(chance, choices.count)];
}

/* Joins up to `most` of the pieces. */
static inline const char *chance_text(Chance *chance, StrList pieces, size_t most)
{
    StrList chosen = {0};
    for (size_t count = chance_below(chance, most + 1); count > 0; count--)
        strlist_add(&chosen, chance_pick(chance, pieces));
    return str_join(chosen, "");
}

/* What shells, INI files and command lines give a meaning. */
static inline const char *chance_word(Chance *chance)
{
    return chance_text(chance,
                       STRLIST("a", " ", " ", "\\", "\\", "\"", "'", "$x", "`", "~", "#", ";", "&",
                               "*", "(", "{a,b}", "=", "%x%", "!", "-", "王", "\u2019", "\u201C",
                               "\u201D", "\u3000"),
                       8);
}
