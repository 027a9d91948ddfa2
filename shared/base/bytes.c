#include "shared/base/bytes.h"

#include "shared/base/mem.h"

#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

Bytes bytes_of(const char *text)
{
    return (Bytes){text, strlen(text)};
}

Bytes bytes_slice(Bytes bytes, size_t start, size_t end)
{
    return start < end ? (Bytes){bytes.data + start, end - start} : bytes_of("");
}

bool bytes_eq(Bytes a, Bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool bytes_have_zero(Bytes bytes)
{
    return bytes.size > 0 && memchr(bytes.data, 0, bytes.size);
}

size_t bytes_find(Bytes bytes, size_t from, const char *text)
{
    size_t length = strlen(text);
    for (size_t at = from; length > 0 && at + length <= bytes.size; at++) {
        const char *start = memchr(bytes.data + at, text[0], bytes.size - length - at + 1);
        if (!start)
            break;
        at = (size_t)(start - bytes.data);
        if (memcmp(start, text, length) == 0)
            return at;
    }
    return bytes.size;
}

unsigned bytes_hash(Bytes bytes)
{
    unsigned hash = 2166136261U;
    for (size_t i = 0; i < bytes.size; i++)
        hash = (hash ^ (unsigned char)bytes.data[i]) * 16777619U;
    return hash;
}

const char *bytes_to_hex(Bytes bytes)
{
    char *hex = mem_alloc(2 * bytes.size + 1);
    for (size_t i = 0; i < bytes.size; i++) {
        hex[2 * i] = hex_digits[(unsigned char)bytes.data[i] >> 4];
        hex[2 * i + 1] = hex_digits[bytes.data[i] & 0xF];
    }
    return hex;
}

bool bytes_from_hex(const char *hex, Bytes *bytes)
{
    size_t length = strlen(hex);
    if (length % 2 != 0 || strspn(hex, hex_digits) != length)
        return false;
    Buffer data = {0};
    for (; *hex; hex += 2)
        buffer_add_char(&data, (unsigned)((strchr(hex_digits, hex[0]) - hex_digits) * 16 +
                                          (strchr(hex_digits, hex[1]) - hex_digits)));
    *bytes = buffer_bytes(&data);
    return true;
}

void buffer_add(Buffer *buffer, const void *data, size_t size)
{
    if (size == 0)
        return;
    if (!buffer->data || buffer->size + size >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size) + 16;
        char *larger = mem_alloc(buffer->capacity);
        if (buffer->data)
            memcpy(larger, buffer->data, buffer->size);
        buffer->data = larger;
    }
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
}

void buffer_add_bytes(Buffer *buffer, Bytes bytes)
{
    buffer_add(buffer, bytes.data, bytes.size);
}

void buffer_add_text(Buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, unsigned byte)
{
    unsigned char value = (unsigned char)byte;
    if (buffer->size + 1 < buffer->capacity)
        memcpy(buffer->data + buffer->size++, &value, 1);
    else
        buffer_add(buffer, &value, 1);
}

void buffer_cut(Buffer *buffer, size_t size)
{
    if (size >= buffer->size)
        return;
    memset(buffer->data + size, 0, buffer->size - size);
    buffer->size = size;
}

Bytes buffer_bytes(const Buffer *buffer)
{
    return (Bytes){buffer_text(buffer), buffer->size};
}

char *buffer_text(const Buffer *buffer)
{
    return buffer->data ? buffer->data : mem_alloc(1);
}
