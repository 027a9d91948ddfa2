#include "base/message.h"

#include "base/bytes.h"
#include "base/str.h"

#include <string.h>

typedef struct {
    const char *original, *translation;
} Message;

/* Open addressing, at most half full. */
static Message *table;
static size_t slot_count;

static Message *slot_of(const char *original)
{
    size_t index = bytes_hash(bytes_of(original)) % slot_count;
    while (table[index].original && strcmp(table[index].original, original) != 0)
        index = (index + 1) % slot_count;
    return &table[index];
}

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
    slot_count = 1;
    for (const char *rest = catalogue; (rest = str_behind(rest, "msgid "));)
        slot_count += 2;
    table = catalogue ? mem_alloc(slot_count * sizeof *table) : NULL;
    for (const char *line = str_or(catalogue, ""); *line;) {
        const char *cursor = str_after(line, "msgid ");
        const char *original = cursor ? take_text(&cursor) : NULL;
        cursor = str_after(cursor, "msgstr ");
        const char *translation = cursor ? take_text(&cursor) : NULL;
        if (!str_empty(original) && !str_empty(translation))
            *slot_of(original) = (Message){original, translation};
        line = cursor ? cursor : next_line(line);
    }
}

const char *message_translated(const char *text)
{
    return table && text ? str_or(slot_of(text)->translation, text) : text;
}
