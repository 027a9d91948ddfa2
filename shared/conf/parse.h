/* Reads .wslconfig and wsl.conf exactly as WSL does, and keeps the position of everything, so that
 * an edit can leave all other bytes alone. docs/wslconfig.md states the grammar. */
#pragma once

#include "shared/base/unicode.h"
#include "shared/conf/value.h"

/* Of headers, settings and broken lines. Beyond them only the first line for each key is kept, so
 * that what WSL takes is still known. */
enum { CONF_MOST_LINES = 2000 };

typedef enum {
    ENTRY_TAKEN,
    ENTRY_INVALID,   /* WSL rejects the value, and still counts this as the key's first line. */
    ENTRY_DUPLICATE, /* An earlier line has the key. */
    ENTRY_UNKNOWN,
    ENTRY_DROPPED, /* A syntax error; this does not count as an occurrence. */
} ConfEntryState;

/* Offsets count bytes from the start of the file. */
typedef struct {
    const char *name; /* section.key, as WSL sees it. */
    const ConfKey *key;
    ConfEntryState state;
    ConfValue value;
    const char *unharmed; /* The value before WSL cuts each character to 8 bits. */
    int line;
    int first_line; /* Of a duplicate: the one that wins. */
    bool has_equals_sign, has_comment, is_continued;
    size_t line_start, name_start, name_end, value_start, value_end;
    size_t comment_start; /* Without a comment, where the line break starts. */
    size_t line_end;      /* After the line break. */
} ConfEntry;

/* A well-formed header. */
typedef struct {
    const char *name;
    size_t header_end; /* After the header's line. */
    size_t body_end;   /* After the last key's line. */
    size_t line_start;
    int line;
} ConfSection;

typedef enum {
    FAULT_ENCODING,
    FAULT_KEY_NAME,
    FAULT_SECTION_NAME,
    FAULT_NO_BRACKET,
    FAULT_TEXT_AFTER_HEADER,
    FAULT_NO_EQUALS_SIGN,
    FAULT_OPEN_QUOTE,
    FAULT_ESCAPE,
    FAULT_COMMENT_HIDES_LINES,
    FAULT_END_OF_FILE_MARK,
    FAULT_TOO_MANY_LINES,
} ConfFaultKind;

typedef struct {
    ConfFaultKind kind;
    int line;
    size_t line_start;
} ConfFault;

/* Whether WSL gives no warning of it. */
static inline bool conf_fault_is_silent(const ConfFault *fault)
{
    return fault->kind == FAULT_COMMENT_HIDES_LINES || fault->kind == FAULT_END_OF_FILE_MARK ||
           fault->kind == FAULT_TOO_MANY_LINES;
}

typedef struct {
    ConfDialect dialect;
    Bytes bytes;
    Encoding encoding;
    bool is_readable;  /* False if WSL reads nothing in this encoding. */
    bool is_crowded;   /* It has more than CONF_MOST_LINES. */
    size_t start, end; /* The part that is text to WSL: after the mark, before any byte 0x1A. */
    LIST(ConfEntry) entries;
    LIST(ConfSection) sections;
    LIST(ConfFault) faults;
} Conf;

Conf conf_parse(ConfDialect dialect, Bytes bytes);

/* Returns the entry that WSL takes for the key, or NULL if the default applies. */
const ConfEntry *conf_setting(const Conf *conf, const char *name);

/* Returns the line that counts for the key, valid or not, or NULL. */
const ConfEntry *conf_first_occurrence(const Conf *conf, const char *name);

bool conf_entry_is(const ConfEntry *entry, ConfDialect dialect, const char *name);
bool conf_flag(const Conf *conf, const char *name, bool fallback);

/* Returns a part of the file as UTF-8. */
const char *conf_text(const Conf *conf, size_t start, size_t end);

/* Returns the line that starts there, trimmed and shortened, for a message. */
const char *conf_excerpt(const Conf *conf, size_t line_start);
