/* What the tables have in common. The build makes shared/data/NAME.h from each NAME.json in this
 * folder.
 *
 * A row's `unconfirmed` has a flag for each column whose value is only reported, assumed or from
 * memory. Nothing may be removed, refused or failed on such a value alone. */
#pragma once

#include "shared/base/str.h"

/* A table, also one inside a row, ends with a zeroed row. */
#define FOR_ROWS(Type, row, table) for (const Type *row = (table); row->source; row++)

typedef LIST(const char *const) Texts;
typedef LIST(const int) Numbers;

/* Returns a copy that can be changed. */
static inline StrList strlist_of(Texts texts)
{
    return strlist_from(texts.items, texts.count);
}

static inline bool texts_have(Texts texts, const char *text)
{
    FOR_EACH (const char *const, item, texts)
        if (str_eq(*item, text))
            return true;
    return false;
}
