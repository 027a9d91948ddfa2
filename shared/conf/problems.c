#include "shared/conf/problems.h"

#include "shared/base/size.h"
#include "shared/conf/headers.h"
#include "shared/os/files.h"

const char *conf_written_value(const Conf *conf, const ConfEntry *entry)
{
    return conf_text(conf, entry->value_start, entry->value_end);
}

const char *conf_crowding(void)
{
    return str_format(
        TR("The file has more than %d lines besides its comments, so wslcuda names no "
           "further problem and does not edit it. Shorten it in an editor."),
        CONF_MOST_LINES);
}

static const char *syntax_cause(ConfFaultKind kind, const char *excerpt)
{
    switch (kind) {
    case FAULT_KEY_NAME:
        return str_starts(excerpt, ";") || str_starts(excerpt, "//")
                   ? TR("Only # starts a comment.")
                   : TR("A line must start with a letter, [ or #.");
    case FAULT_SECTION_NAME:
    case FAULT_NO_BRACKET:
        return TR("A header is letters and digits in brackets, with no spaces.");
    case FAULT_TEXT_AFTER_HEADER:
        return TR("Only a # comment may follow a header.");
    case FAULT_NO_EQUALS_SIGN:
        return TR("A setting is a key of letters and digits, a plain = and the value.");
    case FAULT_OPEN_QUOTE:
        return TR("A quote is never closed.");
    default:
        return TR("Every backslash must be doubled, also inside quotes.");
    }
}

/* Zeros show that the line is in a wider encoding than WSL takes the file to be in. */
static bool has_zero(const Conf *conf, size_t line_start)
{
    for (size_t offset = line_start; offset < conf->end;) {
        unsigned code = unicode_next(conf->bytes, conf->encoding, &offset);
        if (code == 0 || code == '\n')
            return code == 0;
    }
    return false;
}

static bool heads_foreign_section(const Conf *conf, const ConfFault *fault)
{
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->line < fault->line)
            continue;
        ConfHeader header = conf_header_above(conf, entry);
        return header.line == fault->line && header.kind == HEADER_FOREIGN;
    }
    return false;
}

static const char *fault_cause(const Conf *conf, const ConfFault *fault, const char *excerpt)
{
    if (has_zero(conf, fault->line_start))
        return TR("The line has zero bytes, as UTF-16 or UTF-32 has. Save the whole file as UTF-8 "
                  "without a BOM.");
    if (conf->dialect == CONF_WSLCONFIG && conf_fault_is_in_header(fault) &&
        str_is_ascii(excerpt) && heads_foreign_section(conf, fault))
        return TR("It knows no such section, and has none for one distro.");
    const char *head = str_until(excerpt, "=#");
    bool is_in_value = fault->kind == FAULT_OPEN_QUOTE || fault->kind == FAULT_ESCAPE;
    return !is_in_value && !conf_fault_is_silent(fault) && *head != ';' && !str_is_ascii(head)
               ? str_format(TR("%s It holds a character outside ASCII, perhaps an invisible one."),
                            syntax_cause(fault->kind, excerpt))
               : syntax_cause(fault->kind, excerpt);
}

static const char *fault_message(const Conf *conf, const ConfFault *fault)
{
    if (fault->kind == FAULT_ENCODING)
        return str_format(TR("WSL reads nothing from this file, because it is saved as %s."),
                          encoding_name(conf->encoding));
    if (fault->kind == FAULT_COMMENT_HIDES_LINES)
        return TR(
            "The lines end with CR alone, so WSL takes what follows as part of this comment.");
    if (fault->kind == FAULT_END_OF_FILE_MARK)
        return TR("WSL stops reading at the Ctrl-Z character (byte 0x1A) here.");
    if (fault->kind == FAULT_TOO_MANY_LINES)
        return conf_crowding();
    const char *excerpt = conf_excerpt(conf, fault->line_start);
    return str_format(conf->dialect == CONF_WSL_CONF
                          ? TR("WSL ignores \"%s\" and the whole rest of the file. %s")
                          : TR("WSL drops \"%s\". %s"),
                      excerpt, fault_cause(conf, fault, excerpt));
}

bool conf_belongs_in_other_file(const Conf *conf, const ConfEntry *entry)
{
    return entry->state == ENTRY_UNKNOWN && conf_key_of_other_file(conf->dialect, entry->name);
}

static const char *other_file_message(const Conf *conf, const ConfEntry *entry)
{
    const ConfKey *key = conf_key_of_other_file(conf->dialect, entry->name);
    return str_format(
        conf->dialect == CONF_WSLCONFIG
            ? TR("WSL ignores \"%s\" here. It belongs in /etc/wsl.conf inside a distro, under "
                 "[%s].")
            : TR("WSL ignores \"%s\" here. It belongs in .wslconfig on Windows, under [%s]."),
        conf_excerpt(conf, entry->line_start), conf_key_section(key->name));
}

static const char *unknown_key_message(const Conf *conf, const ConfEntry *entry, int *header_line)
{
    if (conf_belongs_in_other_file(conf, entry))
        return other_file_message(conf, entry);
    const char *excerpt = conf_excerpt(conf, entry->line_start);
    ConfHeader header = conf_header_above(conf, entry);
    if (header.kind == HEADER_MISTYPED || (header.kind == HEADER_KNOWN && header.is_broken))
        *header_line = header.line;
    if (header.kind == HEADER_MISTYPED)
        return str_format(
            TR("WSL knows no section %s, and ignores what stands under it. Did you mean [%s]?"),
            conf_excerpt(conf, header.line_start), header.section);
    const ConfKey *meant = conf_key_guess(conf->dialect, entry->name);
    if (!meant)
        return str_format(TR("WSL ignores \"%s\": %s is not a known key."), excerpt, entry->name);
    if (header.kind == HEADER_FOREIGN && conf->dialect == CONF_WSLCONFIG)
        return str_format(TR("WSL ignores \"%s\" under %s. It has no section for one distro: under "
                             "[%s] the setting would hold for all of them."),
                          excerpt, conf_excerpt(conf, header.line_start),
                          conf_key_section(meant->name));
    if (!str_eq_nocase(conf_key_word(meant->name), conf_key_word(entry->name)))
        return str_format(TR("WSL ignores \"%s\". Did you mean %s?"), excerpt, meant->name);
    return str_format(TR("WSL ignores \"%s\", because it does not stand under [%s]."), excerpt,
                      conf_key_section(meant->name));
}

static const char *invalid_value_message(const Conf *conf, const ConfEntry *entry)
{
    const char *excerpt = conf_excerpt(conf, entry->line_start);
    const char *rule = conf_value_rule(entry->key);
    if (entry->key->type == CONF_MAC)
        return str_format(TR("WSL does not start with \"%s\". %s"), excerpt, rule);
    if (str_contains(entry->value.text, ";") || str_contains(entry->value.text, "//"))
        rule = TR("Only # starts a comment.");
    else if (!str_is_ascii(entry->unharmed))
        rule = TR("The value holds a character outside ASCII, perhaps an invisible one.");
    return str_format(TR("WSL rejects \"%s\" and uses the default. %s"), excerpt, rule);
}

static const char *size_misreading(const ConfEntry *entry)
{
    unsigned long long size = entry->value.size;
    bool wrapped_to_zero = size == 0 && entry->value.text[0] != '0';
    if (size > 1024 * TIB || wrapped_to_zero)
        return TR("The number is negative or too large, so it wraps around.");
    if (size > 0 && size < MIB)
        return str_format(TR("That is only %s. Add a unit such as GB."),
                          size_text((long long)size));
    return NULL;
}

static const char *path_misreading(const ConfEntry *entry)
{
    if (str_has_control(entry->unharmed))
        return TR(
            "In the path, \\t, \\n or \\b became a control character. Double every backslash.");
    if (entry->is_continued)
        return TR("The backslash at the end joins the next line to the path.");
    if (entry->has_comment && entry->comment_start == entry->value_end)
        return TR("The # ends the path. Put the path in double quotes.");
    if (*entry->value.text && !path_is_windows_absolute(entry->value.text))
        return TR("This is not a full Windows path, and WSL expands no variables.");
    return NULL;
}

const char *conf_misreading(const Conf *conf, const ConfEntry *entry)
{
    if (entry->state != ENTRY_TAKEN)
        return NULL;
    ConfType type = entry->key->type;
    if (type == CONF_SIZE)
        return size_misreading(entry);
    if (conf->dialect != CONF_WSLCONFIG)
        return NULL;
    if (type == CONF_INT && entry->value.text[0] == '0' && char_is_digit(entry->value.text[1]) &&
        entry->value.number > 7)
        return str_format(TR("The leading 0 makes it octal, so it means %lld."),
                          entry->value.number);
    if ((type == CONF_PATH || type == CONF_TEXT) && !str_is_ascii(entry->unharmed))
        return TR("Every character outside ASCII gets garbled.");
    return type == CONF_PATH ? path_misreading(entry) : NULL;
}

static const char *entry_message(const Conf *conf, const ConfEntry *entry, int *header_line)
{
    if (entry->state == ENTRY_UNKNOWN)
        return unknown_key_message(conf, entry, header_line);
    if (entry->state == ENTRY_INVALID)
        return invalid_value_message(conf, entry);
    if (entry->state == ENTRY_DUPLICATE)
        return str_format(
            TR("WSL ignores \"%s\", because line %d has the same key and the first wins."),
            conf_excerpt(conf, entry->line_start), entry->first_line);
    const char *misreading = conf_misreading(conf, entry);
    return misreading ? str_format(TR("WSL misreads \"%s\". %s"),
                                   conf_excerpt(conf, entry->line_start), misreading)
                      : NULL;
}

static ConfProblem fault_problem(const Conf *conf, const ConfFault *fault, const ConfEntry *entry)
{
    return (ConfProblem){fault->line, fault_message(conf, fault), entry,
                         conf_fault_is_silent(fault), 0};
}

ConfProblems conf_problems(const Conf *conf)
{
    ConfProblems problems = {0};
    size_t next_fault = 0;
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        for (; next_fault < conf->faults.count; next_fault++) {
            const ConfFault *fault = &conf->faults.items[next_fault];
            if (fault->line_start > entry->line_start)
                break;
            *LIST_ADD(problems) =
                fault_problem(conf, fault, fault->line_start == entry->line_start ? entry : NULL);
        }
        int header_line = 0;
        const char *message = entry_message(conf, entry, &header_line);
        if (message)
            *LIST_ADD(problems) = (ConfProblem){entry->line, message, entry,
                                                entry->state == ENTRY_TAKEN, header_line};
    }
    for (; next_fault < conf->faults.count; next_fault++)
        *LIST_ADD(problems) = fault_problem(conf, &conf->faults.items[next_fault], NULL);
    return problems;
}
