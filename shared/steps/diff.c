#include "shared/steps/diff.h"

#include "shared/base/index.h"
#include "shared/base/unicode.h"

#include <string.h>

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

typedef struct {
    StrList removed, added;
} Hunk;

typedef LIST(Hunk) Hunks;

static Hunks hunks_between(StrList old, StrList new)
{
    Hunks hunks = {0};
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        if (meet(old, i, new, j)) {
            i++;
            j++;
            continue;
        }
        size_t removed = 0;
        size_t added = 0;
        find_meeting(old, i, new, j, &removed, &added);
        Hunk *hunk = LIST_ADD(hunks);
        for (; removed > 0 && i < old.count; removed--)
            strlist_add(&hunk->removed, old.items[i++]);
        for (; added > 0 && j < new.count; added--)
            strlist_add(&hunk->added, new.items[j++]);
    }
    return hunks;
}

StrList diff_lines(Bytes before, Bytes after)
{
    Hunks hunks = hunks_between(str_split(unicode_decode_file(before), "\r\n"),
                                str_split(unicode_decode_file(after), "\r\n"));
    StrList changes = {0};
    FOR_EACH (const Hunk, hunk, hunks) {
        FOR_EACH (const char *, line, hunk->removed)
            strlist_add(&changes, str_format("- %s", str_replace(*line, "\t", " ")));
        FOR_EACH (const char *, line, hunk->added)
            strlist_add(&changes, str_format("+ %s", str_replace(*line, "\t", " ")));
    }
    return changes;
}

/* Bytes in a legacy code page must come through as they are. */
static const char *text_of(Bytes bytes)
{
    return bytes_have_zero(bytes) ? unicode_decode_file(bytes) : mem_copy(bytes.data, bytes.size);
}

typedef struct {
    const char *text, *ending;
    size_t earlier_with_text;
} Line;

typedef struct {
    LIST(Line) all;
    Index last_with_text; /* Among those that are not replaced yet. */
} Lines;

static Lines lines_of(const char *text)
{
    Lines lines = {0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        const char *ending = text[length] ? "\n" : "";
        if (*ending && length > 0 && text[length - 1] == '\r')
            ending = "\r\n";
        const char *line = mem_copy(text, length - (*ending == '\r'));
        *LIST_ADD(lines.all) = (Line){line, ending, index_find(&lines.last_with_text, line)};
        index_put(&lines.last_with_text, line, lines.all.count - 1);
        text += length + (text[length] != 0);
    }
    return lines;
}

/* Replaces the last line that is `old` with the others. Returns whether there was one. */
static bool replace_line(Lines *lines, const char *old, StrList others)
{
    size_t position = index_find(&lines->last_with_text, old);
    if (position >= lines->all.count)
        return false;
    Line *line = &lines->all.items[position];
    index_put(&lines->last_with_text, old, line->earlier_with_text);
    line->text = str_join(others, str_or(line->ending, "\n"));
    line->ending = others.count > 0 ? line->ending : "";
    return true;
}

Bytes diff_revert(Bytes before, Bytes after, Bytes now, StrList *missed)
{
    Hunks hunks =
        hunks_between(str_split(text_of(before), "\r\n"), str_split(text_of(after), "\r\n"));
    Lines lines = lines_of(text_of(now));
    bool has_changed = false;
    FOR_EACH (const Hunk, hunk, hunks) {
        /* Lines pair up in order, and the last added one stands for all the remaining old ones. */
        for (size_t i = 0; i < hunk->added.count; i++) {
            size_t left = hunk->removed.count > i ? hunk->removed.count - i : 0;
            StrList old = {left > 0 ? hunk->removed.items + i : NULL,
                           i + 1 < hunk->added.count && left > 1 ? 1 : left};
            if (replace_line(&lines, hunk->added.items[i], old))
                has_changed = true;
            else
                strlist_add(missed, hunk->added.items[i]);
        }
    }
    Buffer text = {0};
    FOR_EACH (const Line, line, lines.all) {
        buffer_add_text(&text, line->text);
        buffer_add_text(&text, line->ending);
    }
    return has_changed ? buffer_bytes(&text) : now;
}
