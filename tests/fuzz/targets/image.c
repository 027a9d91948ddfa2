/* The tar file of a distro, as wslcuda.exe reads it. */
#include "tests/fuzz/fuzz.h"

#include "win/change/image.h"

#include <string.h>
#include <windows.h>

enum { BLOCK = 512, SIZE_AT = 124, SUM_AT = 148, SUM_SIZE = 8, TYPE_AT = 156 };

static Buffer image;

wchar_t *to_wide(const char *text);

wchar_t *to_wide(const char *text)
{
    return (wchar_t *)text;
}

FILE *_wfopen(const wchar_t *path, const wchar_t *mode)
{
    (void)path;
    (void)mode;
    return fmemopen(image.data, image.size, "rb");
}

static void put_field(char *field, size_t room, const char *text)
{
    memcpy(field, text, strnlen(text, room));
}

/* Chance would never get a checksum right, so each part of the input is a member's name, size and
 * type, a line each, and then its content. */
FUZZ_TARGET(image)
{
    static const char zeros[2 * BLOCK];
    image = (Buffer){0};
    while (input.size > 0) {
        Bytes member = take_part(&input);
        char header[BLOCK] = {0};
        put_field(header, SIZE_AT, take_line(&member));
        put_field(header + SIZE_AT, SUM_AT - SIZE_AT, take_line(&member));
        put_field(header + TYPE_AT, 1, take_line(&member));
        unsigned sum = SUM_SIZE * ' ';
        for (size_t i = 0; i < BLOCK; i++)
            sum += (unsigned char)header[i];
        put_field(header + SUM_AT, SUM_SIZE, str_format("%06o", sum));
        buffer_add(&image, header, BLOCK);
        buffer_add_bytes(&image, member);
        buffer_add(&image, zeros, (BLOCK - member.size % BLOCK) % BLOCK);
    }
    buffer_add(&image, zeros, sizeof zeros);
    const char *user = NULL;
    image_check("image.tar", &user);
    REQUIRE(!str_starts(user, "-"));
}
