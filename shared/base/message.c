#include "shared/base/message.h"

#include "shared/base/bytes.h"
#include "shared/base/index.h"

#include <string.h>

static Index originals;
static StrList translations;

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != 0);
}

/* Reads the quoted pieces from here on, one a line, and moves past them. */
static const char *take_text(const char **cursor)
{
    Buffer text = {0};
    for (; **cursor == '"'; *cursor = next_line(*cursor)) {
        for (const char *c = *cursor + 1; *c && *c != '"' && *c != '\n'; c++) {
            bool is_escape = *c == '\\' && c[1];
            c += is_escape;
            buffer_add_char(&text, is_escape && *c == 'n' ? '\n' : (unsigned char)*c);
        }
    }
    return buffer_text(&text);
}

void messages_use(const char *catalogue)
{
    originals = (Index){0};
    translations = (StrList){0};
    for (const char *line = str_or(catalogue, ""); *line;) {
        const char *cursor = str_after(line, "msgid ");
        const char *original = cursor ? take_text(&cursor) : NULL;
        cursor = str_after(cursor, "msgstr ");
        const char *translation = cursor ? take_text(&cursor) : NULL;
        if (!str_empty(original) && !str_empty(translation)) {
            index_put(&originals, original, translations.count);
            strlist_add(&translations, translation);
        }
        line = cursor ? cursor : next_line(line);
    }
}

const char *message_translated(const char *text)
{
    size_t position = text && translations.count > 0 ? index_find(&originals, text) : INDEX_NONE;
    return position == INDEX_NONE ? text : translations.items[position];
}
