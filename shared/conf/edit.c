#include "shared/conf/edit.h"

#include "shared/conf/problems.h"

#include <string.h>

static Bytes splice(const Conf *conf, size_t start, size_t end, const char *text)
{
    Buffer result = {0};
    buffer_add_bytes(&result, bytes_slice(conf->bytes, 0, start));
    buffer_add_bytes(&result, unicode_encode(text, conf->encoding));
    buffer_add_bytes(&result, bytes_slice(conf->bytes, end, conf->bytes.size));
    return buffer_bytes(&result);
}

static size_t ascii_size(const Conf *conf)
{
    return conf->encoding == ENCODING_UTF16LE_BOM ? 2 : 1;
}

/* Whether these ASCII characters stand at the offset. */
static bool has_at(const Conf *conf, size_t offset, const char *text)
{
    Bytes wanted = unicode_encode(text, conf->encoding);
    return offset + wanted.size <= conf->end &&
           bytes_eq(bytes_slice(conf->bytes, offset, offset + wanted.size), wanted);
}

/* Returns the line break that ends just before the offset, or "". */
static const char *line_break_before(const Conf *conf, size_t offset)
{
    static const char *const breaks[] = {"\r\n", "\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(breaks); i++) {
        size_t size = strlen(breaks[i]) * ascii_size(conf);
        if (offset >= conf->start + size && has_at(conf, offset - size, breaks[i]))
            return breaks[i];
    }
    return "";
}

static const char *usual_line_break(const Conf *conf)
{
    const char *first = strpbrk(conf_text(conf, conf->start, conf->end), "\r\n");
    if (!first || *first == '\n')
        return "\n";
    return first[1] == '\n' ? "\r\n" : "\r";
}

/* A path that ends in one backslash swallows the next line. Returns where that line starts, so
 * that an edit does not take it along, or 0 if the value swallowed no line of its own standing. */
static size_t swallowed_line(const Conf *conf, const ConfEntry *entry)
{
    if (!entry->is_continued || (entry->key && entry->key->type == CONF_TEXT))
        return 0;
    for (size_t at = entry->value_start; at < entry->value_end; at += ascii_size(conf)) {
        if (!has_at(conf, at, "\n"))
            continue;
        at += ascii_size(conf);
        const char *rest = str_trim(conf_text(conf, at, entry->value_end));
        return !*rest || *rest == '[' || strchr(rest, '=') ? at : 0;
    }
    return 0;
}

/* Returns where a would-be comment such as "; note" starts in a rejected value, or 0. */
static size_t false_comment(const Conf *conf, const ConfEntry *entry)
{
    if (entry->state != ENTRY_INVALID)
        return 0;
    for (size_t at = entry->value_start; at < entry->value_end; at += ascii_size(conf))
        if (has_at(conf, at, ";") || has_at(conf, at, "//"))
            return at;
    return 0;
}

static Bytes replace_value(const Conf *conf, const ConfEntry *entry, const char *literal)
{
    if (!entry->has_equals_sign)
        return splice(conf, entry->name_end, entry->value_end, str_format("=%s", literal));
    size_t next_line = entry->state == ENTRY_DROPPED ? 0 : swallowed_line(conf, entry);
    if (next_line)
        return splice(conf, entry->value_start, next_line,
                      str_format("%s%s", literal, line_break_before(conf, next_line)));
    size_t note = false_comment(conf, entry);
    if (note)
        return splice(conf, entry->value_start, note, str_format("%s #", literal));
    return splice(conf, entry->value_start, entry->value_end, literal);
}

static Bytes insert_lines(const Conf *conf, size_t offset, const char *lines,
                          const char *line_break)
{
    bool starts_line = offset == conf->start || *line_break_before(conf, offset);
    const char *text = str_format(starts_line ? "%s\n" : "\n%s", lines);
    return splice(conf, offset, offset, str_replace(text, "\n", line_break));
}

static bool holds(const Conf *conf, const char *name, const char *literal)
{
    const ConfEntry *entry = conf_first_occurrence(conf, name);
    return entry && str_eq(conf_text(conf, entry->value_start, entry->value_end), literal);
}

/* Returns a setting that the other file does not give the same value, or NULL. */
static const ConfEntry *setting_not_among(const Conf *some, const Conf *all, const char *except)
{
    FOR_EACH (const ConfEntry, entry, some->entries) {
        if (entry->state != ENTRY_TAKEN || conf_entry_is(entry, some->dialect, except))
            continue;
        const ConfEntry *staging = conf_setting(all, entry->name);
        if (!staging || !conf_value_eq(entry->key, &entry->value, &staging->value))
            return entry;
    }
    return NULL;
}

/* A line that was swallowed comes back with the edit, and can be a header or a syntax error. */
static Error refuse_if_others_change(const Conf *before, const Conf *after, const char *name)
{
    const ConfEntry *lost = setting_not_among(before, after, name);
    return lost
               ? str_format(TR("A change to %s would also take line %d out of effect, because of a "
                               "broken line. Mend the lines that wslcuda config show names first."),
                            name, lost->line)
               : NULL;
}

/* A stray backslash, a lone CR or a syntax error can swallow a new line, so each place is tried
 * and read back. */
static bool add_setting(const Conf *conf, const char *name, const char *literal, Bytes *edited)
{
    const char *word = conf_key_word(name);
    const char *section = word == name ? "" : str_between(name, word - 1);
    const char *line = str_format("%s=%s", word, literal);
    const char *block = *section ? str_format("[%s]\n%s", section, line) : line;
    const char *line_break = usual_line_break(conf);

    LIST(Bytes) attempts = {0};
    FOR_EACH (const ConfSection, existing, conf->sections) {
        if (str_eq_nocase(existing->name, section) && attempts.count == 0) {
            *LIST_ADD(attempts) = insert_lines(conf, existing->body_end, line, line_break);
            *LIST_ADD(attempts) = insert_lines(conf, existing->header_end, line, line_break);
        }
    }
    *LIST_ADD(attempts) = insert_lines(conf, conf->end, block, line_break);
    *LIST_ADD(attempts) = insert_lines(conf, conf->start, block, line_break);

    FOR_EACH (const Bytes, attempt, attempts) {
        Conf result = conf_parse(conf->dialect, *attempt);
        if (holds(&result, name, literal) && !setting_not_among(conf, &result, name) &&
            !setting_not_among(&result, conf, name)) {
            *edited = *attempt;
            return true;
        }
    }
    return false;
}

/* "memory: 8GB" is a broken line for memory, but "swap_file=x" is none for swap. */
static bool is_line_for(const Conf *conf, const ConfEntry *entry, const char *name)
{
    return conf_entry_is(entry, conf->dialect, name) &&
           (entry->has_equals_sign ||
            !strchr(conf_text(conf, entry->name_end, entry->value_end), '='));
}

static Error obstacle_to_editing(const Conf *conf)
{
    if (conf->is_readable)
        return conf->is_crowded ? conf_crowding() : NULL;
    return str_format(TR("The file is saved as %s, which WSL cannot read, so no change to it would "
                         "take effect. Save it as UTF-8 without a BOM first."),
                      encoding_name(conf->encoding));
}

Error conf_set(const Conf *conf, const char *name, const char *literal, Bytes *edited)
{
    if (obstacle_to_editing(conf))
        return obstacle_to_editing(conf);
    const ConfEntry *line = conf_first_occurrence(conf, name);
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (!line && is_line_for(conf, entry, name))
            line = entry;
    if (line) {
        *edited = replace_value(conf, line, literal);
        Conf result = conf_parse(conf->dialect, *edited);
        if (holds(&result, name, literal))
            return refuse_if_others_change(conf, &result, name);
    } else if (add_setting(conf, name, literal, edited)) {
        return NULL;
    }
    return str_format(TR("The file has broken lines that would swallow %s wherever it is put. Mend "
                         "the lines that wslcuda config show names first."),
                      name);
}

static Bytes remove_entry(const Conf *conf, const ConfEntry *entry)
{
    size_t next_line = entry->state == ENTRY_DROPPED ? 0 : swallowed_line(conf, entry);
    if (next_line)
        return splice(conf, entry->line_start, next_line, "");
    if (entry->has_comment)
        return splice(conf, entry->name_start, entry->comment_start, "");
    /* A last line without a line break takes the one before it, which is how it was added. */
    size_t start = entry->line_start;
    if (entry->line_end == entry->comment_start)
        start -= strlen(line_break_before(conf, start)) * ascii_size(conf);
    return splice(conf, start, entry->line_end, "");
}

Error conf_unset(const Conf *conf, const char *name, Bytes *edited)
{
    enum { MOST_REPEATS = 100, MOST_IN_A_LARGE_FILE = 10, LARGE_FILE = 64 << 10 };
    int most = conf->bytes.size > LARGE_FILE ? MOST_IN_A_LARGE_FILE : MOST_REPEATS;
    if (obstacle_to_editing(conf))
        return obstacle_to_editing(conf);
    /* Removing a line can change how the following ones read, so the file is read again each time.
     */
    Conf current = *conf;
    for (int removed = 0; removed <= most; removed++) {
        const ConfEntry *line = NULL;
        FOR_EACH (const ConfEntry, entry, current.entries)
            if (!line && is_line_for(&current, entry, name))
                line = entry;
        if (!line) {
            *edited = current.bytes;
            return refuse_if_others_change(conf, &current, name);
        }
        current = conf_parse(conf->dialect, remove_entry(&current, line));
    }
    return str_format(TR("The file has more than %d lines for %s. Remove them in an editor."), most,
                      name);
}
