/* The fuzz targets' harness. A target registers itself, and ends the process on a broken promise.
 */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

typedef void FuzzTarget(Bytes input);

/* A zero byte follows the input, as it follows a file that was read. */
#define FUZZ_TARGET(name)                                                                          \
    static FuzzTarget fuzz_##name;                                                                 \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        fuzz_register(#name, fuzz_##name);                                                         \
    }                                                                                              \
    static void fuzz_##name(Bytes input)

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

void fuzz_register(const char *name, FuzzTarget *target);
_Noreturn void fuzz_fail(const char *file, int line, const char *promise);

/* Call once. Without a target of that name, it lists the names and ends the process. */
FuzzTarget *fuzz_start(const char *name);

/* Runs the target on an empty machine, then frees all that it has allocated. */
void fuzz_run(FuzzTarget *target, const void *data, size_t size);

/* Takes the first line off the input. */
const char *take_line(Bytes *input);

/* Takes off what stands before the next line "--". */
Bytes take_part(Bytes *input);

/* arena.c stands in for base/mem.c. */
void arena_keep_all(void);
void arena_free_the_rest(void);

/* machine.c stands in for the system: its files are in memory, and no program ever starts. */
void machine_begin(void);
void machine_end(void);
void machine_add_file(const char *path, Bytes content);

/* Each line "-- PATH" starts a file, and "-- PATH -> TARGET" is a link. What a program prints is in
 * the file /output/WORD, for the first word of its command that has one: its output, then the
 * parts with its errors and, if it fails, any text. */
void machine_add_files(Bytes listing);

/* Both streams, since the input began. */
const char *machine_printed(void);
