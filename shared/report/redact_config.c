/* Writes a config file anew, from what is known to be harmless. Every line stays a line of its
 * kind, and a broken one stays broken in the same way, so that the checks judge the file as before.
 */
#include "shared/report/redact.h"

#include "shared/base/size.h"
#include "shared/conf/harmless.h"
#include "shared/conf/parse.h"
#include "shared/os/files.h"

#include <string.h>

#define REMOVED "removed"
#define NOT_ASCII "\uFFFD"
#define BLANKS " \t"

typedef struct {
    Redactor *redactor;
    ConfDialect dialect;
    const char *at;
    const char *section;
    size_t guesses;
    Buffer result;
} Rebuild;

typedef struct {
    const char *text; /* Without quotes and escapes. */
    const char *tail; /* What joins lines to it, or breaks it. */
    bool has_bad_escape, ends_in_blank;
} Value;

static void add(Rebuild *rebuild, const char *text)
{
    buffer_add_text(&rebuild->result, text);
}

static void keep(Rebuild *rebuild, size_t length)
{
    buffer_add(&rebuild->result, rebuild->at, length);
    rebuild->at += length;
}

static void keep_blanks(Rebuild *rebuild)
{
    keep(rebuild, strspn(rebuild->at, BLANKS));
}

static bool keep_one_of(Rebuild *rebuild, const char *const *signs)
{
    for (; *signs; signs++)
        if (str_starts(rebuild->at, *signs)) {
            keep(rebuild, strlen(*signs));
            return true;
        }
    return false;
}

static const char *take(Rebuild *rebuild, size_t length)
{
    rebuild->at += length;
    return mem_copy(rebuild->at - length, length);
}

static const char *take_word(Rebuild *rebuild)
{
    size_t length = 0;
    while (char_is_letter((unsigned char)rebuild->at[length]) ||
           char_is_digit((unsigned char)rebuild->at[length]))
        length++;
    return take(rebuild, length);
}

static const char *take_rest_of_line(Rebuild *rebuild)
{
    return take(rebuild, strcspn(rebuild->at, "\r\n"));
}

/* Of a comment, only its sign stays. Of anything else, only that it is there. */
static void drop_rest_of_line(Rebuild *rebuild)
{
    static const char *const comment_signs[] = {"#", ";", "//", NULL};
    keep_blanks(rebuild);
    bool is_comment = keep_one_of(rebuild, comment_signs);
    const char *rest = take_rest_of_line(rebuild);
    if (!is_comment && *rest)
        add(rebuild, (unsigned char)*rest > 0x7F ? NOT_ASCII REMOVED : "(" REMOVED ")");
}

/* Beyond that many, no finding names a line, and a guess is slow. */
static bool may_guess(Rebuild *rebuild)
{
    return rebuild->guesses++ <= CONF_MOST_LINES;
}

static bool is_meant_as_section(const char *word)
{
    return str_nearest(str_lower(word),
                       STRLIST("wsl2", "general", "experimental", "gpu", "automount", "interop",
                               "boot", "user", "network", "time", "filesystem", "fileserver"));
}

static void rebuild_header(Rebuild *rebuild)
{
    static const char *const brackets[] = {"]", "\u3011", NULL};
    keep_blanks(rebuild);
    const char *word = take_word(rebuild);
    bool is_kept = !*word || (may_guess(rebuild) && is_meant_as_section(word));
    rebuild->section = word;
    if (!is_kept)
        rebuild->section = char_is_letter((unsigned char)*word) ? REMOVED : "0";
    add(rebuild, rebuild->section);
    keep_blanks(rebuild);
    keep_one_of(rebuild, brackets);
    drop_rest_of_line(rebuild);
}

/* As WSL reads it: up to a comment or the line's end, or to a backslash that it does not know. */
static Value take_value(Rebuild *rebuild)
{
    static const char escapes[] = "\\\"ntb";
    static const char meanings[] = "\\\"\n\t\b";
    Buffer text = {0};
    Buffer tail = {0};
    Value value = {0};
    size_t length = 0;
    bool is_quoted = false;
    const char *c = rebuild->at;
    for (; !strchr("\r\n", *c) && (is_quoted || *c != '#') && !value.has_bad_escape; c++) {
        value.ends_in_blank = char_is_blank((unsigned char)*c);
        if (*c == '"') {
            is_quoted = !is_quoted;
        } else if (*c != '\\') {
            buffer_add(&text, c, 1);
        } else if (c[1] && strchr(escapes, c[1])) {
            buffer_add(&text, meanings + (strchr(escapes, *++c) - escapes), 1);
        } else if (c[1] == '\r' || c[1] == '\n') {
            size_t size = rebuild->dialect == CONF_WSLCONFIG && str_starts(c + 1, "\r\n") ? 2 : 1;
            buffer_add(&tail, c, size + 1);
            c += size;
            /* A lone CR must not meet the LF that ends the value. */
            buffer_add_text(&tail, *c == '\r' && c[1] != '\n' ? "\"\"" : "");
        } else {
            value.has_bad_escape = true;
        }
        length = value.ends_in_blank ? length : text.size;
    }
    rebuild->at = c;
    if (value.has_bad_escape) {
        take_rest_of_line(rebuild);
        buffer_add_text(&tail, "\\" REMOVED);
    } else if (is_quoted) {
        buffer_add_char(&tail, '"');
    }
    value.text = mem_copy(text.data, length);
    value.tail = buffer_text(&tail);
    return value;
}

/* A size, a number, a truth or a choice as people write it, whether or not WSL takes that. */
static bool is_meant_as_value(const Rebuild *rebuild, const ConfKey *key, const char *text)
{
    ConfValue value;
    return !*text || conf_value_read(key, text, &value) ||
           !conf_value_from_typed(rebuild->dialect, key, text, TIB, &value);
}

static const char *simple_value(const Rebuild *rebuild, const ConfKey *key, const char *text)
{
    const char *head = mem_copy(text, strcspn(text, ";/"));
    const char *comment = text + strlen(head);
    if (!is_meant_as_value(rebuild, key, head) && !is_meant_as_value(rebuild, key, str_trim(head)))
        return NULL;
    if (!*comment)
        return head;
    return str_format("%s%s", head, *comment == ';' ? ";" : "//");
}

const char *redact_config_path(const char *path)
{
    if (!path_is_windows_absolute(path))
        return REMOVED;
    return path[1] == ':' ? str_format("%.3s" REMOVED, path) : "\\\\" REMOVED "\\" REMOVED;
}

/* Returns NULL if nothing of it may be shown. */
static const char *shown_value(Rebuild *rebuild, const ConfKey *key, const Value *value)
{
    const char *text = value->text;
    ConfValue read;
    if (!key)
        return NULL;
    if (key->type == CONF_MAC)
        return conf_value_read(key, text, &read) ? "02:00:00:00:00:01" : NULL;
    if (key->type == CONF_PATH && value->has_bad_escape && *text && text[1] == ':')
        return str_format("%.2s", text);
    if (key->type == CONF_PATH)
        return str_format("%s%s%s", redact_config_path(text), str_has_control(text) ? "\t" : "",
                          str_is_ascii(text) ? "" : NOT_ASCII);
    if (key->type != CONF_TEXT)
        return simple_value(rebuild, key, text);
    if (str_eq(key->name, "user.default"))
        return redactor_add(&rebuild->redactor->users, text, "user");
    if (str_eq(key->name, "network.hostname"))
        return redactor_add(&rebuild->redactor->hosts, text, "host");
    if (str_eq(key->name, "automount.options"))
        return mount_options_are_harmless(text) ? text : NULL;
    return strlist_has(STRLIST("/", "/mnt", "/mnt/"), text) ? text : NULL;
}

static void add_value(Rebuild *rebuild, const ConfKey *key, const Value *value)
{
    const char *shown = *value->text ? shown_value(rebuild, key, value) : "";
    if (!shown)
        shown = str_is_ascii(value->text) ? REMOVED : REMOVED NOT_ASCII;
    const char *literal = conf_value_literal(&(ConfValue){.text = shown});
    add(rebuild, str_replace(str_replace(literal, "\t", "\\t"), "\n", "\\n"));
    add(rebuild, value->tail);
    add(rebuild, value->ends_in_blank ? " " : "");
}

/* A key of either file, or a typo of one. Any other word could be a pasted secret. */
static const ConfKey *key_meant(Rebuild *rebuild, const char *word)
{
    const char *name = *rebuild->section ? str_format("%s.%s", rebuild->section, word) : word;
    const ConfKey *key = conf_key_find(rebuild->dialect, name);
    if (key || !may_guess(rebuild) || (key = conf_key_of_other_file(rebuild->dialect, name)) ||
        (key = conf_key_guess(rebuild->dialect, name)))
        return key;
    return conf_key_guess(rebuild->dialect == CONF_WSLCONFIG ? CONF_WSL_CONF : CONF_WSLCONFIG,
                          name);
}

static void rebuild_setting(Rebuild *rebuild, bool is_dropped)
{
    static const char *const signs[] = {"=", ":", "\uFF1D", "\uFF1A", NULL};
    const char *word = take_word(rebuild);
    const ConfKey *key = key_meant(rebuild, word);
    add(rebuild, key ? word : REMOVED);
    keep_blanks(rebuild);
    is_dropped |= *rebuild->at != '=';
    bool has_sign = keep_one_of(rebuild, signs);
    keep_blanks(rebuild);
    if (!is_dropped) {
        Value value = take_value(rebuild);
        add_value(rebuild, key, &value);
    } else if (has_sign) {
        const char *text = take(rebuild, strcspn(rebuild->at, "#\r\n"));
        add_value(rebuild, key, &(Value){.text = str_trim(text), .tail = ""});
    }
    drop_rest_of_line(rebuild);
}

static void rebuild_line(Rebuild *rebuild)
{
    static const char *const odd_blanks[] = {"\u3000", "\u00A0", "\u200B", "\uFEFF", NULL};
    static const char *const brackets[] = {"[", "\u3010", NULL};
    bool is_dropped = false;
    for (keep_blanks(rebuild); keep_one_of(rebuild, odd_blanks); keep_blanks(rebuild))
        is_dropped = true;
    if (keep_one_of(rebuild, brackets))
        rebuild_header(rebuild);
    else if (char_is_letter((unsigned char)*rebuild->at))
        rebuild_setting(rebuild, is_dropped);
    else
        drop_rest_of_line(rebuild);
    keep(rebuild, strspn(rebuild->at, "\r\n"));
}

/* Gives the text that WSL reads, and what stands for the rest. A zero becomes another odd sign. */
static const char *decoded(Bytes content, Encoding encoding, ConfDialect dialect, const char **rest)
{
    Buffer text = {0};
    *rest = "";
    for (size_t offset = encoding_bom_size(encoding); offset < content.size;) {
        unsigned code = unicode_next(content, encoding, &offset);
        if (**rest && code > ' ')
            *rest = "\x1A" REMOVED;
        else if (!**rest && code == 0x1A && dialect == CONF_WSLCONFIG)
            *rest = "\x1A";
        else if (!**rest)
            unicode_add_utf8(&text, code ? code : UNICODE_REPLACEMENT);
    }
    return buffer_text(&text);
}

Bytes redact_config(Redactor *redactor, ConfDialect dialect, Bytes content)
{
    Encoding encoding = encoding_detect(content);
    const char *rest = NULL;
    Rebuild rebuild = {redactor, dialect, decoded(content, encoding, dialect, &rest),
                       .section = ""};
    while (*rebuild.at)
        rebuild_line(&rebuild);
    add(&rebuild, rest);
    bool is_wide = encoding != ENCODING_PLAIN && encoding != ENCODING_UTF8_BOM;
    const char *text = buffer_text(&rebuild.result);
    Bytes encoded = is_wide ? unicode_encode(text, ENCODING_UTF16LE_BOM) : bytes_of(text);
    Buffer result = {0};
    buffer_add(&result, content.data, encoding_bom_size(encoding));
    for (size_t i = 0; i < encoded.size; i++)
        buffer_add(&result, encoded.data + (encoding == ENCODING_UTF16BE_BOM ? i ^ 1 : i), 1);
    return buffer_bytes(&result);
}
