/* Conversions between UTF-8 and the encodings that Windows programs save. */
#pragma once

#include "shared/base/bytes.h"

enum { UNICODE_REPLACEMENT = 0xFFFD };

typedef enum {
    ENCODING_PLAIN, /* UTF-8 or a legacy code page; either way ASCII stands for itself. */
    ENCODING_UTF8_BOM,
    ENCODING_UTF16LE_BOM,
    ENCODING_UTF16LE_BARE,
    ENCODING_UTF16BE_BOM,
} Encoding;

Encoding encoding_detect(Bytes bytes);
size_t encoding_bom_size(Encoding encoding);
const char *encoding_name(Encoding encoding);

/* Reads the character at *offset and moves past it. Malformed input gives UNICODE_REPLACEMENT. */
unsigned unicode_next(Bytes bytes, Encoding encoding, size_t *offset);

void unicode_add_utf8(Buffer *buffer, unsigned code);
bool unicode_is_valid_utf8(Bytes bytes);

/* Returns valid UTF-8. Zero characters are dropped. */
const char *unicode_decode(Bytes bytes, Encoding encoding);

/* The same for a whole file, in the encoding that it appears to have and without its mark. */
const char *unicode_decode_file(Bytes bytes);

/* The same for what a Windows program prints, which is UTF-16LE or UTF-8 and has no mark. */
const char *unicode_decode_output(Bytes output);

/* Skips all byte-order marks at the start. A script that takes one for text adds another each time
 * it saves. */
const char *unicode_past_marks(const char *text);

/* Returns the text as UTF-8 or UTF-16LE, whichever the encoding is, without a mark. */
Bytes unicode_encode(const char *text, Encoding encoding);

/* Returns one line that is safe on a terminal: control characters are spelt out, as in <0A>. */
const char *unicode_visible(const char *text);

bool unicode_is_wide(unsigned code);

/* Returns how many terminal columns the text takes. */
size_t unicode_width(const char *text);
