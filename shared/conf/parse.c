#include "shared/conf/parse.h"

#include <string.h>

enum { END = 0x110000, END_OF_FILE_MARK = 0x1A };

typedef struct {
    Buffer cut, unharmed;
    size_t cut_length, unharmed_length; /* Without the blanks at the end. */
} ValueText;

typedef struct {
    const ConfKey *key;
    int line;
} SeenKey;

typedef struct {
    Conf *conf;
    unsigned current;
    size_t offset, next_offset; /* Where `current` starts and ends. */
    int line;
    /* WSL keeps "section.key" in one buffer and remembers only the section's length. A bad header
     * overwrites the buffer and not the length, which decides where the following keys land. */
    Buffer name;
    size_t section_length;
    bool section_is_sound;
    LIST(SeenKey) seen_keys;
    ValueText value; /* Like the name, used again for each line. */
    size_t counted_lines;
} Reader;

static void advance(Reader *reader)
{
    const Conf *conf = reader->conf;
    unsigned previous = reader->current;
    reader->offset = reader->next_offset;
    if (reader->offset >= conf->end) {
        reader->current = END;
    } else if (conf->dialect == CONF_WSL_CONF) {
        reader->current = (unsigned char)conf->bytes.data[reader->next_offset++];
    } else {
        /* Windows reads in text mode, where CR LF is one LF. */
        reader->current = unicode_next(conf->bytes, conf->encoding, &reader->next_offset);
        size_t after = reader->next_offset;
        if (reader->current == '\r' && after < conf->end &&
            unicode_next(conf->bytes, conf->encoding, &after) == '\n') {
            reader->current = '\n';
            reader->next_offset = after;
        }
    }
    if (previous == '\n' || (previous == '\r' && reader->current != '\n'))
        reader->line++;
}

static bool at_line_end(const Reader *reader)
{
    return reader->current == '\n' || reader->current == '\r' || reader->current == END;
}

static void skip_blanks(Reader *reader)
{
    while (char_is_blank(reader->current))
        advance(reader);
}

static void take_word(Reader *reader)
{
    for (; char_is_letter(reader->current) || char_is_digit(reader->current); advance(reader))
        buffer_add_char(&reader->name, reader->current);
}

static void add_fault(Conf *conf, ConfFaultKind kind, int line, size_t line_start)
{
    if (!conf->is_crowded)
        *LIST_ADD(conf->faults) = (ConfFault){kind, line, line_start};
}

/* Only LF ends a comment or a dropped line. Returns whether that hid text after a lone CR. */
static bool skip_past_line_feed(Reader *reader)
{
    bool after_return = false;
    bool hid_text = false;
    for (; reader->current != '\n' && reader->current != END; advance(reader)) {
        hid_text |= after_return && reader->current != '\r';
        after_return |= reader->current == '\r';
    }
    advance(reader);
    return hid_text;
}

/* Takes an optional comment and the line break. */
static void finish_line(Reader *reader, size_t line_start)
{
    int line = reader->line;
    if (reader->current == '#') {
        if (skip_past_line_feed(reader))
            add_fault(reader->conf, FAULT_COMMENT_HIDES_LINES, line, line_start);
        return;
    }
    bool was_return = reader->current == '\r';
    advance(reader);
    if (was_return && reader->current == '\n')
        advance(reader);
}

/* A syntax error costs .wslconfig the line, and wsl.conf the rest of the file. */
static void drop_line(Reader *reader, ConfFaultKind kind, int line, size_t line_start)
{
    add_fault(reader->conf, kind, line, line_start);
    skip_past_line_feed(reader);
    if (reader->conf->dialect == CONF_WSL_CONF)
        reader->current = END;
}

static void read_header(Reader *reader, size_t line_start)
{
    advance(reader);
    if (!char_is_letter(reader->current)) {
        drop_line(reader, FAULT_SECTION_NAME, reader->line, line_start);
        return;
    }
    buffer_cut(&reader->name, 0);
    reader->section_is_sound = false;
    take_word(reader);
    if (reader->current != ']') {
        drop_line(reader, FAULT_NO_BRACKET, reader->line, line_start);
        return;
    }
    advance(reader);
    skip_blanks(reader);
    if (!at_line_end(reader) && reader->current != '#') {
        drop_line(reader, FAULT_TEXT_AFTER_HEADER, reader->line, line_start);
        return;
    }
    reader->section_length = reader->name.size;
    reader->section_is_sound = !reader->conf->is_crowded;
    int line = reader->line;
    finish_line(reader, line_start);
    if (reader->section_is_sound)
        *LIST_ADD(reader->conf->sections) =
            (ConfSection){mem_copy(reader->name.data, reader->name.size), reader->offset,
                          reader->offset, line_start, line};
}

static const char *read_key_name(Reader *reader)
{
    /* No real section comes near this, and the cut keeps the cost of a hostile one linear. */
    enum { LONGEST_SECTION = 64 };
    size_t length =
        reader->section_length < LONGEST_SECTION ? reader->section_length : LONGEST_SECTION;
    buffer_cut(&reader->name, length);
    while (reader->name.size < length)
        buffer_add_char(&reader->name, 0);
    if (reader->section_length > 0)
        buffer_add_char(&reader->name, '.');
    take_word(reader);
    return buffer_text(&reader->name);
}

static void add_value_character(ValueText *text, ConfDialect dialect, unsigned code)
{
    if (dialect == CONF_WSL_CONF) {
        buffer_add_char(&text->cut, code);
        buffer_add_char(&text->unharmed, code);
        return;
    }
    /* WSL keeps the low 8 bits of each UTF-16 unit. */
    if (code >= 0x10000)
        unicode_add_utf8(&text->cut, (code - 0x10000) >> 10 & 0xFF);
    unicode_add_utf8(&text->cut, code & 0xFF);
    unicode_add_utf8(&text->unharmed, code);
}

static bool read_escape(Reader *reader, ConfEntry *entry, ValueText *text)
{
    static const char escapes[] = "\\\"ntb";
    static const char meanings[] = "\\\"\n\t\b";
    advance(reader);
    unsigned code = reader->current;
    const char *known = code > 0 && code < 0x80 ? strchr(escapes, (int)code) : NULL;
    if (known)
        add_value_character(text, reader->conf->dialect, (unsigned char)meanings[known - escapes]);
    entry->is_continued |= code == '\n';
    return known || code == '\n' || code == '\r';
}

/* Stops at the comment or the line break. On a syntax error, returns false and names it. */
static bool read_value(Reader *reader, ConfEntry *entry, ConfFaultKind *fault)
{
    ValueText *text = &reader->value;
    buffer_cut(&text->cut, text->cut_length = 0);
    buffer_cut(&text->unharmed, text->unharmed_length = 0);
    bool quoted = false;
    entry->value_start = entry->value_end = reader->offset;
    for (; !at_line_end(reader) && (quoted || reader->current != '#'); advance(reader)) {
        unsigned code = reader->current;
        if (code == '"') {
            quoted = !quoted;
        } else if (code != '\\') {
            add_value_character(text, reader->conf->dialect, code);
        } else if (!read_escape(reader, entry, text)) {
            *fault = FAULT_ESCAPE;
            return false;
        }
        if (!char_is_blank(code)) {
            text->cut_length = text->cut.size;
            text->unharmed_length = text->unharmed.size;
            entry->value_end = reader->next_offset;
        }
    }
    *fault = FAULT_OPEN_QUOTE;
    return !quoted;
}

static ConfEntryState judge_entry(Reader *reader, ConfEntry *entry)
{
    if (!entry->key)
        return ENTRY_UNKNOWN;
    FOR_EACH (const SeenKey, seen, reader->seen_keys) {
        if (seen->key == entry->key) {
            entry->first_line = seen->line;
            return ENTRY_DUPLICATE;
        }
    }
    *LIST_ADD(reader->seen_keys) = (SeenKey){entry->key, entry->line};
    return ENTRY_TAKEN;
}

static void keep_entry(Reader *reader, ConfEntry entry)
{
    const ValueText *text = &reader->value;
    bool has_value = entry.state != ENTRY_DROPPED;
    if (reader->conf->is_crowded && entry.state != ENTRY_TAKEN)
        return;
    entry.name = mem_copy(reader->name.data, reader->name.size);
    entry.value.text = has_value ? mem_copy(text->cut.data, text->cut_length) : "";
    entry.unharmed = has_value ? mem_copy(text->unharmed.data, text->unharmed_length) : "";
    if (entry.state == ENTRY_TAKEN && !conf_value_read(entry.key, entry.value.text, &entry.value))
        entry.state = ENTRY_INVALID;
    *LIST_ADD(reader->conf->entries) = entry;
}

/* WSL sees no value in a dropped line. The editor needs to know where a person would see it. */
static void measure_dropped_entry(Reader reader, ConfEntry *entry)
{
    entry->value_start = entry->value_end = reader.offset;
    for (bool after_blank = false; !at_line_end(&reader); advance(&reader)) {
        if (reader.current == '#' && after_blank)
            break;
        after_blank = char_is_blank(reader.current);
        if (!after_blank)
            entry->value_end = reader.next_offset;
    }
    entry->has_comment = reader.current == '#';
    entry->comment_start = reader.offset;
    if (entry->has_comment)
        skip_past_line_feed(&reader);
    else
        finish_line(&reader, entry->line_start);
    entry->line_end = reader.offset;
}

static void read_entry(Reader *reader, size_t line_start)
{
    Conf *conf = reader->conf;
    ConfEntry *entry = &(ConfEntry){.line = reader->line,
                                    .line_start = line_start,
                                    .name_start = reader->offset,
                                    .state = ENTRY_DROPPED};
    entry->key = conf_key_find(conf->dialect, read_key_name(reader));
    entry->name_end = reader->offset;
    skip_blanks(reader);
    entry->has_equals_sign = reader->current == '=';
    if (entry->has_equals_sign) {
        advance(reader);
        skip_blanks(reader);
    }

    Reader at_value = *reader;
    ConfFaultKind fault = FAULT_NO_EQUALS_SIGN;
    if (!entry->has_equals_sign || !read_value(reader, entry, &fault)) {
        measure_dropped_entry(at_value, entry);
        keep_entry(reader, *entry);
        drop_line(reader, fault, entry->line, line_start);
        return;
    }
    entry->state = judge_entry(reader, entry);
    entry->has_comment = reader->current == '#';
    entry->comment_start = reader->offset;
    finish_line(reader, line_start);
    entry->line_end = reader->offset;
    keep_entry(reader, *entry);
    if (reader->section_is_sound)
        conf->sections.items[conf->sections.count - 1].body_end = reader->offset;
}

static void read_line(Reader *reader)
{
    size_t line_start = reader->offset;
    skip_blanks(reader);
    bool says_nothing = at_line_end(reader) || reader->current == '#';
    reader->counted_lines += !says_nothing;
    if (reader->counted_lines > CONF_MOST_LINES || reader->conf->faults.count > CONF_MOST_LINES) {
        add_fault(reader->conf, FAULT_TOO_MANY_LINES, reader->line, line_start);
        reader->conf->is_crowded = true;
    }
    if (says_nothing)
        finish_line(reader, line_start);
    else if (reader->current == '[')
        read_header(reader, line_start);
    else if (char_is_letter(reader->current))
        read_entry(reader, line_start);
    else
        drop_line(reader, FAULT_KEY_NAME, reader->line, line_start);
}

/* Sets where the text ends for WSL. Returns whether that hides more than line breaks. */
static bool cut_at_end_of_file_mark(Conf *conf)
{
    bool hides_text = false;
    for (size_t offset = conf->start; offset < conf->bytes.size;) {
        size_t start = offset;
        unsigned code = unicode_next(conf->bytes, conf->encoding, &offset);
        if (code == END_OF_FILE_MARK && start < conf->end)
            conf->end = start;
        hides_text |= start > conf->end && code > ' ';
    }
    return hides_text;
}

Conf conf_parse(ConfDialect dialect, Bytes bytes)
{
    Conf conf = {
        .dialect = dialect, .bytes = bytes, .encoding = encoding_detect(bytes), .end = bytes.size};
    conf.start = encoding_bom_size(conf.encoding);
    bool windows_decodes =
        conf.encoding == ENCODING_UTF8_BOM || conf.encoding == ENCODING_UTF16LE_BOM;
    conf.is_readable =
        conf.encoding == ENCODING_PLAIN || (dialect == CONF_WSLCONFIG && windows_decodes);
    if (!conf.is_readable) {
        add_fault(&conf, FAULT_ENCODING, 1, conf.start);
        return conf;
    }
    bool mark_hides_text = dialect == CONF_WSLCONFIG && cut_at_end_of_file_mark(&conf);
    Reader reader = {.conf = &conf, .next_offset = conf.start, .line = 1};
    for (advance(&reader); reader.current != END;)
        read_line(&reader);
    if (mark_hides_text)
        add_fault(&conf, FAULT_END_OF_FILE_MARK, reader.line, conf.end);
    return conf;
}

bool conf_entry_is(const ConfEntry *entry, ConfDialect dialect, const char *name)
{
    return entry->key ? entry->key == conf_key_find(dialect, name)
                      : str_eq_nocase(entry->name, name);
}

const ConfEntry *conf_first_occurrence(const Conf *conf, const char *name)
{
    const ConfKey *key = conf_key_find(conf->dialect, name);
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (entry->state != ENTRY_DROPPED &&
            (entry->key ? entry->key == key : !key && str_eq_nocase(entry->name, name)))
            return entry;
    return NULL;
}

const ConfEntry *conf_setting(const Conf *conf, const char *name)
{
    const ConfEntry *entry = conf_first_occurrence(conf, name);
    return entry && entry->state == ENTRY_TAKEN ? entry : NULL;
}

bool conf_flag(const Conf *conf, const char *name, bool fallback)
{
    const ConfEntry *entry = conf_setting(conf, name);
    return entry ? entry->value.number != 0 : fallback;
}

const char *conf_text(const Conf *conf, size_t start, size_t end)
{
    return unicode_decode(bytes_slice(conf->bytes, start, end), conf->encoding);
}

const char *conf_excerpt(const Conf *conf, size_t line_start)
{
    enum { LONGEST = 100 };
    Buffer text = {0};
    for (size_t offset = line_start; offset < conf->bytes.size;) {
        unsigned code = unicode_next(conf->bytes, conf->encoding, &offset);
        if (code == '\r' || code == '\n')
            break;
        if (text.size >= LONGEST) {
            buffer_add_text(&text, "...");
            break;
        }
        unicode_add_utf8(&text, code == '\t' || code == 0 ? ' ' : code);
    }
    return unicode_visible(str_trim(buffer_text(&text)));
}
