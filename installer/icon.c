/* Usage: make_icon FILE. Draws the program's icon, a chip with a tick, as an .ico file. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SAMPLES = 4, FILE_HEADER = 6, ENTRY = 16, BITMAP_HEADER = 40 };
enum { NOTHING = 0, PIN = 0x8B98A9, BODY = 0x1F3A5F, TICK = 0x4ADE80 };

static const unsigned sizes[] = {16, 24, 32, 48, 64, 128};
#define SIZE_COUNT ((unsigned)(sizeof sizes / sizeof *sizes))

/* The drawing is 16 units wide, with 0 in the middle and y upwards, so that its edges fall on
 * whole pixels at the smallest size. */
typedef struct {
    double x, y;
} Point;

static double distance_to_line(Point point, Point from, Point to)
{
    Point line = {to.x - from.x, to.y - from.y};
    Point offset = {point.x - from.x, point.y - from.y};
    double along = (offset.x * line.x + offset.y * line.y) / (line.x * line.x + line.y * line.y);
    along = fmin(fmax(along, 0), 1);
    return hypot(offset.x - along * line.x, offset.y - along * line.y);
}

static bool is_in_tick(Point point)
{
    Point corner = {-0.9, -2.3};
    return distance_to_line(point, (Point){-3.2, 0}, corner) < 1 ||
           distance_to_line(point, corner, (Point){3.2, 2.4}) < 1;
}

static uint32_t colour_at(Point point)
{
    double far = fmax(fabs(point.x), fabs(point.y));
    double near = fmin(fabs(point.x), fabs(point.y));
    if (is_in_tick(point))
        return TICK;
    if (hypot(fmax(far - 4.5, 0), fmax(near - 4.5, 0)) < 1.5)
        return BODY;
    return near < 1 || (near >= 2 && near < 4) ? PIN : NOTHING;
}

static void put(FILE *file, uint32_t number, int bytes)
{
    for (int i = 0; i < bytes; i++)
        fputc((int)(number >> (8 * i) & 0xFF), file);
}

static void put_pixel(FILE *file, unsigned size, unsigned column, unsigned row)
{
    unsigned sums[3] = {0};
    unsigned covered = 0;
    double step = 16.0 / (size * SAMPLES);
    for (unsigned i = 0; i < SAMPLES * SAMPLES; i++) {
        unsigned x = column * SAMPLES + i % SAMPLES;
        unsigned y = row * SAMPLES + i / SAMPLES;
        uint32_t colour = colour_at((Point){(x + 0.5) * step - 8, (y + 0.5) * step - 8});
        covered += colour != NOTHING;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += colour >> (8 * channel) & 0xFF;
    }
    for (int channel = 0; channel < 3; channel++)
        put(file, covered ? sums[channel] / covered : 0, 1);
    put(file, covered * 255 / (SAMPLES * SAMPLES), 1);
}

/* The format asks for a one-bit mask, which Windows ignores where there is an alpha channel. */
static unsigned mask_bytes(unsigned size)
{
    return (size + 31) / 32 * 4 * size;
}

static void put_image(FILE *file, unsigned size)
{
    put(file, BITMAP_HEADER, 4);
    put(file, size, 4);
    put(file, 2 * size, 4); /* The height counts the mask too. */
    put(file, 1, 2);        /* Planes. */
    put(file, 32, 2);       /* Bits a pixel. */
    for (int unused = 0; unused < 6; unused++)
        put(file, 0, 4);
    for (unsigned i = 0; i < size * size; i++)
        put_pixel(file, size, i % size, i / size);
    for (unsigned i = 0; i < mask_bytes(size); i++)
        put(file, 0, 1);
}

static void put_directory(FILE *file)
{
    put(file, 0, 2);
    put(file, 1, 2); /* An icon, not a cursor. */
    put(file, SIZE_COUNT, 2);
    unsigned offset = FILE_HEADER + ENTRY * SIZE_COUNT;
    for (unsigned i = 0; i < SIZE_COUNT; i++) {
        unsigned bytes = BITMAP_HEADER + 4 * sizes[i] * sizes[i] + mask_bytes(sizes[i]);
        put(file, sizes[i], 1);
        put(file, sizes[i], 1);
        put(file, 0, 2); /* No palette. */
        put(file, 1, 2);
        put(file, 32, 2);
        put(file, bytes, 4);
        put(file, offset, 4);
        offset += bytes;
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: make_icon FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "wb");
    if (file) {
        put_directory(file);
        for (unsigned i = 0; i < SIZE_COUNT; i++)
            put_image(file, sizes[i]);
        bool failed = ferror(file);
        if (fclose(file) == 0 && !failed)
            return 0;
    }
    perror(argv[1]);
    return 1;
}
