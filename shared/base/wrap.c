#include "shared/base/wrap.h"

#include "shared/base/unicode.h"

#include <string.h>

static bool is_among(unsigned code, const char *characters)
{
    Bytes all = bytes_of(characters);
    for (size_t offset = 0; offset < all.size;)
        if (unicode_next(all, ENCODING_PLAIN, &offset) == code)
            return true;
    return false;
}

static bool closes(unsigned code)
{
    return code > 0x7F && is_among(code, "，。；：？！、）”");
}

/* Returns where the piece that starts at `offset` ends: what no line break may part. */
static size_t end_of_piece(Bytes text, size_t offset)
{
    bool is_path = false;
    for (unsigned before = 0; offset < text.size;) {
        size_t next = offset;
        unsigned code = unicode_next(text, ENCODING_PLAIN, &next);
        bool may_break = closes(before) || (!is_path && unicode_is_wide(before) &&
                                            unicode_is_wide(code) && !is_among(before, "（“"));
        if (code == ' ' || (may_break && !closes(code)))
            break;
        is_path |= code == '/' || code == '\\';
        before = code;
        offset = next;
    }
    return offset;
}

static bool ends_with_wide_stop(const char *piece)
{
    enum { WIDE_SIZE = 3 };
    size_t offset = strlen(piece) < WIDE_SIZE ? 0 : strlen(piece) - WIDE_SIZE;
    return *piece &&
           is_among(unicode_next(bytes_of(piece), ENCODING_PLAIN, &offset), "。，；：？！");
}

StrList wrap_text(const char *text, size_t room)
{
    Bytes all = bytes_of(text);
    StrList lines = {0};
    Buffer line = {0};
    size_t used = 0;
    const char *piece = "";
    for (size_t start = strspn(text, " "), end = 0; start < all.size;
         start = end + strspn(text + end, " ")) {
        /* A wide stop brings its own space. */
        size_t gap = ends_with_wide_stop(piece) ? 0 : start - end;
        end = end_of_piece(all, start);
        piece = str_between(text + start, text + end);
        if (used > 0 && used + gap + unicode_width(piece) > room) {
            strlist_add(&lines, buffer_text(&line));
            line = (Buffer){0};
            used = gap = 0;
        }
        buffer_add(&line, text + start - gap, gap);
        buffer_add_text(&line, piece);
        used += gap + unicode_width(piece);
    }
    strlist_add(&lines, buffer_text(&line));
    return lines;
}

const char *padded(const char *text, size_t columns)
{
    size_t width = unicode_width(text);
    return str_format("%s%*s", text, width < columns ? (int)(columns - width) : 0, "");
}
