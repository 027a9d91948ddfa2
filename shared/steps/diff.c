#include "steps/diff.h"

#include "base/unicode.h"

/* An edit changes few lines, so the texts meet again within this many. */
enum { LOOK_AHEAD = 64 };

static bool meet(StrList old, size_t i, StrList new, size_t j)
{
    if (i >= old.count || j >= new.count)
        return i == old.count && j == new.count;
    return str_eq(old.items[i], new.items[j]);
}

/* Finds the fewest lines to remove and add after which the texts agree again. */
static void find_meeting(StrList old, size_t i, StrList new, size_t j, size_t *removed,
                         size_t *added)
{
    for (size_t distance = 1; distance <= LOOK_AHEAD; distance++) {
        for (*removed = 0; *removed <= distance; ++*removed) {
            *added = distance - *removed;
            if (meet(old, i + *removed, new, j + *added))
                return;
        }
    }
    *removed = old.count - i;
    *added = new.count - j;
}

StrList diff_lines(Bytes before, Bytes after)
{
    StrList old = str_split(unicode_decode_file(before), "\r\n");
    StrList new = str_split(unicode_decode_file(after), "\r\n");
    StrList changes = {0};
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        if (meet(old, i, new, j)) {
            i++;
            j++;
            continue;
        }
        size_t removed = 0;
        size_t added = 0;
        find_meeting(old, i, new, j, &removed, &added);
        for (; removed > 0 && i < old.count; removed--)
            strlist_add(&changes, str_format("- %s", str_replace(old.items[i++], "\t", " ")));
        for (; added > 0 && j < new.count; added--)
            strlist_add(&changes, str_format("+ %s", str_replace(new.items[j++], "\t", " ")));
    }
    return changes;
}
