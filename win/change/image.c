#include "win/change/image.h"

#include "win/os/win32.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 512,
    NAME_SIZE = 100,
    SIZE_AT = 124,
    SIZE_SIZE = 12,
    SUM_AT = 148,
    SUM_SIZE = 8,
    TYPE_AT = 156,
    SMALL_FILE = 1 << 20
};

/* Octal, or for a file of 8 GB and more, binary behind a set top bit. */
static long long number_at(const unsigned char *field, size_t size)
{
    unsigned long long number = 0;
    bool is_binary = *field & 0x80;
    for (size_t i = is_binary; i < size; i++)
        if (is_binary || (field[i] >= '0' && field[i] <= '7'))
            number = is_binary ? number << 8 | field[i] : number << 3 | (unsigned)(field[i] - '0');
    return (long long)(number & ((1ULL << 50) - 1));
}

static long long sum_of(const unsigned char *header)
{
    long long sum = 0;
    for (size_t i = 0; i < BLOCK; i++)
        sum += i >= SUM_AT && i < SUM_AT + SUM_SIZE ? ' ' : header[i];
    return sum;
}

static const char *first_user_in(const char *passwd)
{
    StrList lines = str_lines(passwd);
    FOR_EACH (const char *, line, lines)
        if (str_starts(str_behind(str_behind(*line, ":"), ":"), "1000:") && **line != '-')
            return str_until(*line, ":");
    return NULL;
}

static Error follow(FILE *file, const char **first_user)
{
    static char content[SMALL_FILE];
    unsigned char header[BLOCK];
    long long next_size = -1;
    bool has_passwd = false;
    for (long long at = 0;
         _fseeki64(file, at, SEEK_SET) == 0 && fread(header, BLOCK, 1, file) == 1;) {
        if (sum_of(header) == (long long)SUM_SIZE * ' ')
            return has_passwd ? NULL : TR("It holds no /etc/passwd, so it is no distro.");
        if (sum_of(header) != number_at(header + SUM_AT, SUM_SIZE))
            return TR("It is damaged, or no plain tar file.");
        long long size = next_size >= 0 ? next_size : number_at(header + SIZE_AT, SIZE_SIZE);
        const char *name = (const char *)header + (memcmp(header, "./", 2) == 0 ? 2 : 0);
        bool is_passwd = strncmp(name, "etc/passwd", NAME_SIZE - 2) == 0;
        bool is_read = size < SMALL_FILE && (is_passwd || header[TYPE_AT] == 'x');
        content[is_read ? fread(content, 1, (size_t)size, file) : 0] = 0;
        has_passwd |= is_passwd;
        *first_user = is_passwd ? first_user_in(content) : *first_user;
        /* An extended header may give the size of the next file. */
        const char *given = is_passwd ? NULL : strstr(content, " size=");
        next_size = given ? strtoll(given + strlen(" size="), NULL, 10) & ((1LL << 50) - 1) : -1;
        at += BLOCK + (size + BLOCK - 1) / BLOCK * BLOCK;
    }
    return TR("It is cut short, or no plain tar file.");
}

Error image_check(const char *path, const char **first_user)
{
    FILE *file = _wfopen(to_wide(path), L"rb");
    *first_user = NULL;
    if (!file)
        return TR("It cannot be opened.");
    Error error = follow(file, first_user);
    fclose(file);
    return error;
}
