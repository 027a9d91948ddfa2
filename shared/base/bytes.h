/* Data that carries its length, and a buffer that builds it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *data;
    size_t size;
} Bytes;

/* A zeroed buffer is empty. Its data is always followed by a zero byte. */
typedef struct {
    char *data;
    size_t size, capacity;
} Buffer;

Bytes bytes_of(const char *text);
Bytes bytes_slice(Bytes bytes, size_t start, size_t end);
bool bytes_eq(Bytes a, Bytes b);
bool bytes_have_zero(Bytes bytes);

/* Returns the offset of the first occurrence at or after `from`, or the size if there is none. */
size_t bytes_find(Bytes bytes, size_t from, const char *text);

/* FNV-1a: tells contents apart, and is no defence against forgery. */
unsigned bytes_hash(Bytes bytes);

const char *bytes_to_hex(Bytes bytes);
bool bytes_from_hex(const char *hex, Bytes *bytes);

void buffer_add(Buffer *buffer, const void *data, size_t size);
void buffer_add_bytes(Buffer *buffer, Bytes bytes);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, unsigned byte);

/* Keeps at most the first `size` bytes, and the room. */
void buffer_cut(Buffer *buffer, size_t size);

Bytes buffer_bytes(const Buffer *buffer);
char *buffer_text(const Buffer *buffer) __attribute__((returns_nonnull));
