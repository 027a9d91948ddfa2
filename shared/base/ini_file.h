/* wslcuda's own INI files and their companions, as people save them. WSL's are for conf/. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

enum { INI_MOST_LINES = 50000 };

typedef struct {
    const char *text; /* UTF-8, with LF for any line end. */
    bool is_mixed;    /* It has zero bytes, and no mark of an encoding that would explain them. */
    bool is_legacy;   /* It is in a code page, which nothing tells. */
} SavedText;

SavedText saved_text_decode(Bytes content);

/* Says why this part of the text may not be what was typed, or returns NULL. */
Error saved_text_encoding_error(const SavedText *saved, const char *part);

/* Takes a Chinese keyboard's space and a web page's for a plain one. */
const char *with_plain_blanks(const char *text);

typedef struct {
    const char *section, *key; /* In lower case. */
    const char *value;         /* Without its quotes, and without a comment. */
    int line, section_line;
} IniEntry;

typedef struct {
    SavedText saved;
    Error error; /* The whole file is refused, and there are no entries. */
    LIST(IniEntry) entries;
    int first_bad_line, last_section_line; /* 0 if there is none. */
} IniFile;

IniFile ini_file_parse(Bytes content);

/* Returns the value with the quotes that it needs to read back as it is. */
const char *ini_file_literal(const char *value);
