#include "shared/conf/mend.h"

#include "shared/base/size.h"
#include "shared/conf/edit.h"
#include "shared/conf/headers.h"
#include "shared/conf/problems.h"

#include <string.h>

/* The file is read again after each edit, so these three bound the work. */
enum { MOST_EDITS = 500, MOST_PROBLEMS = 200, MOST_KILOBYTES = 64 };
enum { LARGEST_BARE_GIGABYTES = 1024 };

static Bytes splice(Bytes bytes, size_t start, size_t end, const char *text)
{
    Buffer result = {0};
    buffer_add_bytes(&result, bytes_slice(bytes, 0, start));
    buffer_add_text(&result, text);
    buffer_add_bytes(&result, bytes_slice(bytes, end, bytes.size));
    return buffer_bytes(&result);
}

Bytes conf_disable_line(Bytes bytes, size_t line_start)
{
    return splice(bytes, line_start, line_start, "# ");
}

static const char *line_at(const Conf *conf, size_t start)
{
    return str_until(conf->bytes.data + start, "\r\n");
}

/* People type these on a Chinese keyboard, or bring them from other formats. */
static const char *with_plain_signs(const char *text)
{
    static const char *const pairs[][2] = {
        {"\uFF1D", "="}, {"\uFF1A", ":"}, {"\u3010", "["},  {"\u3011", "]"},  {"\u3000", " "},
        {"\u00A0", " "}, {"\u200B", ""},  {"\u201C", "\""}, {"\u201D", "\""}, {"\uFEFF", ""}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        text = str_replace(text, pairs[i][0], pairs[i][1]);
    return text;
}

/* Returns where a comment in another language's style starts, or the end. */
static size_t foreign_comment_in(const char *text)
{
    size_t at = 0;
    while (text[at] && text[at] != ';' && text[at] != '#' &&
           !(str_starts(text + at, "//") && (at == 0 || char_is_blank(text[at - 1]))))
        at++;
    return at;
}

static const char *as_comment(const char *rest)
{
    return *rest ? str_format("#%s", rest + (*rest == '/' ? 2 : 1)) : "";
}

/* Returns the line as it was meant, or NULL. */
static const char *rewritten_setting(const Conf *conf, const ConfKey *key, const char *line,
                                     MendOptions options)
{
    const char *plain = with_plain_signs(line);
    const char *value = plain + strcspn(plain, "=:");
    if (!*value++)
        return NULL;
    const char *comment = value + foreign_comment_in(value);
    const char *typed = str_trim(str_between(value, comment));
    typed = str_replace(str_replace(typed, "\"", ""), "'", "");
    long long number = 0;
    if (key->type == CONF_SIZE && str_to_number(typed, &number) && number > 0 && number < MIB) {
        if (!options.may_guess)
            return NULL;
        typed = str_format(number <= LARGEST_BARE_GIGABYTES ? "%sGB" : "%sMB", typed);
    }
    if (key->type == CONF_PATH && !str_starts(typed, "\\\\"))
        typed = str_replace(typed, "\\\\", "\\");
    ConfValue meant;
    /* A command or an option list can hold ; and quotes of its own. */
    if (key->type == CONF_TEXT || conf_value_from_typed(conf->dialect, key, typed, 0, &meant))
        return NULL;
    return str_format("%s=%s%s%s", conf_key_word(key->name), conf_value_literal(&meant),
                      *comment ? " " : "", as_comment(comment));
}

static bool replace_line(const Conf *conf, size_t start, const char *text, Bytes *edited)
{
    const char *old = line_at(conf, start);
    if (!text || str_eq(text, old))
        return false;
    *edited = splice(conf->bytes, start, start + strlen(old), text);
    return true;
}

static bool disable(const Conf *conf, size_t start, Bytes *edited)
{
    *edited = conf_disable_line(conf->bytes, start);
    return true;
}

/* Keeps the comment, and gives a setting that follows the bracket a line of its own. */
static bool rewrite_header(const Conf *conf, size_t start, const char *section, Bytes *edited)
{
    const char *line = with_plain_signs(line_at(conf, start));
    const char *comment = line + foreign_comment_in(line);
    const char *head = str_between(line, comment);
    const char *rest = str_trim(str_or(str_behind(head, "]"), ""));
    const char *gap = " # ";
    if (str_contains(rest, "="))
        gap = str_contains(conf->bytes.data, "\r\n") ? "\r\n" : "\n";
    const char *text =
        str_format("[%s]%s%s %s", section, *rest ? gap : "", rest, as_comment(comment));
    return replace_line(conf, start, str_trim(text), edited);
}

/* The lines that wake must not outrank those that WSL takes already. */
static bool mend_header(const Conf *conf, const ConfHeader *header, Bytes *edited)
{
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->state != ENTRY_UNKNOWN || entry->line < header->line)
            continue;
        if (conf_header_above(conf, entry).line != header->line)
            break;
        const char *word = conf_text(conf, entry->name_start, entry->name_end);
        if (conf_setting(conf, str_format("%s.%s", header->section, word)))
            return disable(conf, entry->line_start, edited);
    }
    return rewrite_header(conf, header->line_start, header->section, edited);
}

/* A key under the wrong header, or misspelt: sets the right one, and disables the line. */
static bool move_setting(const Conf *conf, const ConfEntry *entry, MendOptions options,
                         Bytes *edited)
{
    const ConfKey *key = conf_key_guess(conf->dialect, entry->name);
    ConfHeader header = conf_header_above(conf, entry);
    if (conf_belongs_in_other_file(conf, entry) || header.kind == HEADER_FOREIGN)
        return false;
    if (header.kind == HEADER_MISTYPED)
        return mend_header(conf, &header, edited);
    if (!key || conf_first_occurrence(conf, key->name) ||
        (!options.may_guess &&
         !str_eq_nocase(conf_key_word(key->name), conf_key_word(entry->name))))
        return false;
    const char *line = rewritten_setting(conf, key, line_at(conf, entry->line_start), options);
    if (!line)
        return false;
    Conf without = conf_parse(conf->dialect, conf_disable_line(conf->bytes, entry->line_start));
    return !conf_set(&without, key->name, str_trim(str_until(str_behind(line, "="), "#")), edited);
}

static bool mend_entry(const Conf *conf, const ConfEntry *entry, MendOptions options, Bytes *edited)
{
    if (entry->state == ENTRY_DUPLICATE)
        return conf_first_occurrence(conf, entry->name)->state == ENTRY_TAKEN &&
               disable(conf, entry->line_start, edited);
    if (!entry->key)
        return move_setting(conf, entry, options, edited);
    const char *line = line_at(conf, entry->line_start);
    return replace_line(conf, entry->line_start, rewritten_setting(conf, entry->key, line, options),
                        edited);
}

/* Web pages indent with no-break spaces, and joined files have a byte-order mark in the middle. */
static bool remove_odd_indentation(const Conf *conf, size_t start, Bytes *edited)
{
    const char *line = line_at(conf, start);
    const char *text = strstr(line, str_trim(with_plain_signs(line)));
    return text && !str_is_ascii(str_between(line, text)) &&
           replace_line(conf, start, text, edited);
}

static bool mend_broken_header(const Conf *conf, const ConfFault *fault, MendOptions options,
                               Bytes *edited)
{
    ConfHeader header = {.line = fault->line,
                         .line_start = fault->line_start,
                         .section = conf_section_spelt(line_at(conf, fault->line_start))};
    if (header.section)
        return mend_header(conf, &header, edited);
    /* Without the header, its lines would count for the section before it. */
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->state == ENTRY_TAKEN || entry->line < fault->line)
            continue;
        if (conf_header_above(conf, entry).line != fault->line)
            break;
        if (mend_entry(conf, entry, options, edited))
            return true;
        if (options.may_guess)
            return disable(conf, entry->line_start, edited);
    }
    return options.may_guess && disable(conf, fault->line_start, edited);
}

static bool mend_fault(const Conf *conf, const ConfFault *fault, MendOptions options, Bytes *edited)
{
    const char *line = str_trim(with_plain_signs(line_at(conf, fault->line_start)));
    const char *comment = line + foreign_comment_in(line);
    const char *head = str_join(str_split(str_between(line, comment), " \t"), "");
    /* In wsl.conf the lines after a fault come to life, a boot command among them. */
    if (conf_fault_is_silent(fault) || fault->kind == FAULT_ENCODING ||
        (conf->dialect == CONF_WSL_CONF && !options.may_guess &&
         str_contains(str_lower(conf->bytes.data + fault->line_start), "command")))
        return false;
    if (!*head && *comment)
        return replace_line(conf, fault->line_start, as_comment(comment), edited);
    if (*head == '[' && str_ends(head, "]") &&
        replace_line(conf, fault->line_start,
                     str_trim(str_format("%s %s", head, as_comment(comment))), edited))
        return true;
    if (conf_fault_is_in_header(fault))
        return mend_broken_header(conf, fault, options, edited);
    if (remove_odd_indentation(conf, fault->line_start, edited))
        return true;
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (entry->line_start == fault->line_start && mend_entry(conf, entry, options, edited))
            return true;
    return options.may_guess && disable(conf, fault->line_start, edited);
}

static bool is_read_wrongly(const Conf *conf, const ConfEntry *entry)
{
    return entry->state != ENTRY_DROPPED &&
           (entry->state != ENTRY_TAKEN || conf_misreading(conf, entry));
}

bool conf_key_may_be_new(const Conf *conf, const ConfEntry *entry)
{
    return entry->state == ENTRY_UNKNOWN && !conf_belongs_in_other_file(conf, entry) &&
           !conf_key_guess(conf->dialect, entry->name);
}

/* A setting of .wslconfig goes from wsl.conf only once it has been moved. */
static bool must_stay(const Conf *conf, const ConfEntry *entry, MendOptions options)
{
    return (options.for_newer_wsl && conf_key_may_be_new(conf, entry)) ||
           (conf->dialect == CONF_WSL_CONF && conf_belongs_in_other_file(conf, entry));
}

static bool mend_one(const Conf *conf, MendOptions options, Bytes *edited)
{
    FOR_EACH (const ConfFault, fault, conf->faults)
        if (mend_fault(conf, fault, options, edited))
            return true;
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (is_read_wrongly(conf, entry) && mend_entry(conf, entry, options, edited))
            return true;
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (options.may_guess && is_read_wrongly(conf, entry) && !must_stay(conf, entry, options))
            return disable(conf, entry->line_start, edited);
    return false;
}

static Error too_much_to_mend(void)
{
    return str_format(TR("wslcuda mends a file of up to %d KB, %d lines and %d problems. Mend this "
                         "one in an editor."),
                      MOST_KILOBYTES, CONF_MOST_LINES, MOST_PROBLEMS);
}

/* Returns NULL if the text cannot be kept whole. A file in a legacy code page keeps its bytes. */
static const char *plain_text_of(const Conf *conf)
{
    bool is_plain = conf->encoding == ENCODING_PLAIN;
    const char *text =
        is_plain ? mem_copy(conf->bytes.data, conf->bytes.size) : unicode_decode_file(conf->bytes);
    if (is_plain ? bytes_have_zero(conf->bytes) : str_contains(text, "\uFFFD"))
        return NULL;
    text = str_replace(str_replace(str_replace(text, "\x1A", ""), "\r\n", "\n"), "\r", "\n");
    text = unicode_past_marks(text);
    return encoding_detect(bytes_of(text)) == ENCODING_PLAIN ? text : NULL;
}

static Error mend(ConfDialect dialect, Bytes bytes, MendOptions options, int most_edits,
                  Bytes *mended)
{
    Conf conf = conf_parse(dialect, bytes);
    bool has_crlf = bytes_find(bytes, 0, "\r\n") < bytes.size;
    bool needs_lf = options.for_old_wsl && dialect == CONF_WSL_CONF && has_crlf;
    *mended = bytes;
    size_t problem_count = conf_problems(&conf).count;
    if (problem_count == 0 && !needs_lf &&
        !(options.for_old_wsl && conf.encoding != ENCODING_PLAIN))
        return NULL;
    if (conf.is_crowded || bytes.size > MOST_KILOBYTES * KIB)
        return too_much_to_mend();

    const char *text = plain_text_of(&conf);
    if (!text)
        return TR("It is not whole text in any one encoding, so wslcuda leaves it alone.");
    bool keeps_crlf = !needs_lf && str_contains(unicode_decode_file(bytes), "\r\n");
    Bytes current = bytes_of(keeps_crlf ? str_replace(text, "\n", "\r\n") : text);
    int edits = 0;
    for (; edits < most_edits; edits++) {
        Conf now = conf_parse(dialect, current);
        if (now.is_crowded || conf_problems(&now).count > MOST_PROBLEMS)
            return too_much_to_mend();
        if (!mend_one(&now, options, &current))
            break;
    }
    /* Where nothing was mended, mixed line ends and a readable encoding are no reason to write. */
    Conf result = conf_parse(dialect, current);
    bool needs_plain = options.for_old_wsl && (needs_lf || conf.encoding != ENCODING_PLAIN);
    if (edits == 0 && conf.is_readable && !needs_plain &&
        result.entries.count == conf.entries.count && conf_problems(&result).count == problem_count)
        return NULL;
    /* A new encoding can wake a boot command too. */
    if (options.may_guess || conf_setting(&conf, "boot.command") ||
        !conf_setting(&result, "boot.command"))
        *mended = current;
    return NULL;
}

Error conf_mend(ConfDialect dialect, Bytes bytes, MendOptions options, Bytes *mended)
{
    return mend(dialect, bytes, options, MOST_EDITS, mended);
}

bool conf_would_mend(ConfDialect dialect, Bytes bytes, MendOptions options)
{
    Bytes mended;
    return !mend(dialect, bytes, options, 1, &mended) && !bytes_eq(mended, bytes);
}

Error conf_mend_obstacle(ConfDialect dialect, Bytes bytes)
{
    Bytes mended;
    return mend(dialect, bytes, (MendOptions){0}, 1, &mended);
}
