#include "shared/base/unicode.h"

#include "shared/base/str.h"

#include <string.h>

static bool starts_with(Bytes bytes, const char *mark)
{
    return bytes.size >= strlen(mark) && memcmp(bytes.data, mark, strlen(mark)) == 0;
}

Encoding encoding_detect(Bytes bytes)
{
    if (starts_with(bytes, "\xEF\xBB\xBF"))
        return ENCODING_UTF8_BOM;
    if (starts_with(bytes, "\xFF\xFE"))
        return ENCODING_UTF16LE_BOM;
    if (starts_with(bytes, "\xFE\xFF"))
        return ENCODING_UTF16BE_BOM;
    if (bytes.size >= 2 && bytes.data[0] != 0 && bytes.data[1] == 0)
        return ENCODING_UTF16LE_BARE;
    return ENCODING_PLAIN;
}

size_t encoding_bom_size(Encoding encoding)
{
    if (encoding == ENCODING_UTF8_BOM)
        return 3;
    return encoding == ENCODING_UTF16LE_BOM || encoding == ENCODING_UTF16BE_BOM ? 2 : 0;
}

const char *encoding_name(Encoding encoding)
{
    switch (encoding) {
    case ENCODING_UTF8_BOM:
        return TR("UTF-8 with a byte-order mark (BOM)");
    case ENCODING_UTF16LE_BOM:
        return "UTF-16";
    case ENCODING_UTF16LE_BARE:
        return TR("UTF-16 without a byte-order mark (BOM)");
    case ENCODING_UTF16BE_BOM:
        return TR("UTF-16 big-endian");
    default:
        return "UTF-8";
    }
}

static bool is_utf16(Encoding encoding)
{
    return encoding != ENCODING_PLAIN && encoding != ENCODING_UTF8_BOM;
}

static bool is_surrogate(unsigned code)
{
    return code >= 0xD800 && code <= 0xDFFF;
}

static unsigned next_utf8(Bytes bytes, size_t *offset)
{
    static const unsigned smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)bytes.data + (*offset)++;
    if (at[0] < 0x80)
        return at[0];
    size_t more = 1 + (size_t)(at[0] >= 0xE0) + (size_t)(at[0] >= 0xF0);
    if (at[0] < 0xC2 || at[0] > 0xF4 || *offset + more > bytes.size)
        return UNICODE_REPLACEMENT;
    unsigned code = at[0] & (0x3FU >> more);
    for (size_t i = 1; i <= more; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return UNICODE_REPLACEMENT;
        code = code << 6 | (at[i] & 0x3FU);
    }
    if (code < smallest[more] || code > 0x10FFFF || is_surrogate(code))
        return UNICODE_REPLACEMENT;
    *offset += more;
    return code;
}

static unsigned utf16_unit(Bytes bytes, Encoding encoding, size_t offset)
{
    if (offset + 2 > bytes.size)
        return UNICODE_REPLACEMENT;
    unsigned first = (unsigned char)bytes.data[offset];
    unsigned second = (unsigned char)bytes.data[offset + 1];
    return encoding == ENCODING_UTF16BE_BOM ? first << 8 | second : second << 8 | first;
}

unsigned unicode_next(Bytes bytes, Encoding encoding, size_t *offset)
{
    if (!is_utf16(encoding))
        return next_utf8(bytes, offset);
    unsigned unit = utf16_unit(bytes, encoding, *offset);
    *offset = *offset + 2 < bytes.size ? *offset + 2 : bytes.size;
    if (!is_surrogate(unit))
        return unit;
    unsigned low = utf16_unit(bytes, encoding, *offset);
    if (unit >= 0xDC00 || low < 0xDC00 || low > 0xDFFF)
        return UNICODE_REPLACEMENT;
    *offset += 2;
    return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
}

void unicode_add_utf8(Buffer *buffer, unsigned code)
{
    static const unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_add_char(buffer, lead[more] | code >> (6 * more));
    while (more-- > 0)
        buffer_add_char(buffer, 0x80 | (code >> (6 * more) & 0x3F));
}

bool unicode_is_valid_utf8(Bytes bytes)
{
    for (size_t offset = 0; offset < bytes.size;) {
        size_t start = offset;
        if (next_utf8(bytes, &offset) == UNICODE_REPLACEMENT && offset == start + 1)
            return false;
    }
    return true;
}

/* Nearly all text is, and then needs no decoding. The loop has no exit, so that it is vectorised.
 */
static bool is_ascii_from(unsigned char lowest, Bytes bytes)
{
    unsigned char others = 0;
    for (size_t i = 0; i < bytes.size; i++)
        others |=
            (unsigned char)((unsigned char)bytes.data[i] - lowest) > (unsigned char)('~' - lowest);
    return !others;
}

const char *unicode_decode(Bytes bytes, Encoding encoding)
{
    if (!is_utf16(encoding) && is_ascii_from(1, bytes))
        return mem_copy(bytes.data, bytes.size);
    Buffer text = {0};
    for (size_t offset = 0; offset < bytes.size;) {
        unsigned code = unicode_next(bytes, encoding, &offset);
        if (code != 0)
            unicode_add_utf8(&text, code);
    }
    return buffer_text(&text);
}

const char *unicode_decode_file(Bytes bytes)
{
    Encoding encoding = encoding_detect(bytes);
    return unicode_decode(bytes_slice(bytes, encoding_bom_size(encoding), bytes.size), encoding);
}

const char *unicode_decode_output(Bytes output)
{
    return unicode_decode(output, bytes_have_zero(output) ? ENCODING_UTF16LE_BARE : ENCODING_PLAIN);
}

const char *unicode_past_marks(const char *text)
{
    while (str_starts(text, "\uFEFF"))
        text += strlen("\uFEFF");
    return text;
}

static void add_utf16le(Buffer *buffer, unsigned unit)
{
    buffer_add_char(buffer, unit & 0xFF);
    buffer_add_char(buffer, unit >> 8);
}

Bytes unicode_encode(const char *text, Encoding encoding)
{
    Bytes source = bytes_of(text);
    if (!is_utf16(encoding))
        return source;
    Buffer units = {0};
    for (size_t offset = 0; offset < source.size;) {
        unsigned code = next_utf8(source, &offset);
        if (code >= 0x10000)
            add_utf16le(&units, 0xD800 + ((code - 0x10000) >> 10));
        add_utf16le(&units, code >= 0x10000 ? 0xDC00 + (code & 0x3FF) : code);
    }
    return buffer_bytes(&units);
}

/* After C0 and C1 come the marks that reorder a line, and Unicode's own line breaks. */
static bool is_control(unsigned code)
{
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x061C || code == 0x200E ||
           code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

const char *unicode_visible(const char *text)
{
    Bytes source = bytes_of(text);
    if (is_ascii_from(' ', source))
        return source.data;
    Buffer safe = {0};
    for (size_t offset = 0; offset < source.size;) {
        unsigned code = next_utf8(source, &offset);
        if (is_control(code))
            buffer_add_text(&safe, str_format("<%02X>", code));
        else
            unicode_add_utf8(&safe, code);
    }
    return buffer_text(&safe);
}

bool unicode_is_wide(unsigned code)
{
    return (code >= 0x2E80 && code <= 0xA4CF) || (code >= 0xAC00 && code <= 0xD7A3) ||
           (code >= 0xF900 && code <= 0xFAFF) || (code >= 0xFF01 && code <= 0xFF60) ||
           code >= 0x1F300;
}

size_t unicode_width(const char *text)
{
    Bytes source = bytes_of(text);
    size_t width = 0;
    for (size_t offset = 0; offset < source.size;)
        width += unicode_is_wide(next_utf8(source, &offset)) ? 2 : 1;
    return width;
}
