/* An open ELF file, for the readers in this folder. Nothing is read whole or mapped, so a file of
 * any size costs little memory, and one that shrinks meanwhile does no harm. */
#pragma once

#include "wsl/loader/elf.h"

#include <elf.h>

typedef struct {
    int file;
    unsigned long long size;
    bool had_error; /* The system failed, so what was read says nothing lasting of the file. */
    Elf64_Ehdr header;
} ElfReader;

BinaryState elf_open(const char *path, ElfReader *reader);
void elf_close(ElfReader *reader);

/* Returns the number of bytes that it got. */
size_t elf_read_at(ElfReader *reader, void *data, size_t size, unsigned long long offset);

bool elf_holds(const ElfReader *reader, unsigned long long offset, unsigned long long size);

/* Saves a call to the system for each of many small items that lie close together. */
typedef struct {
    ElfReader *reader;
    unsigned long long start;
    size_t size;
    char data[2048];
} ElfWindow;

/* The item must be no larger than the window. */
bool window_read(ElfWindow *window, void *item, size_t size, unsigned long long offset);

/* Good until the window's next use. Returns NULL for a text that is longer than the window. */
const char *window_text(ElfWindow *window, unsigned long long offset);

/* One that the file lacks has the size 0. */
typedef struct {
    Elf64_Shdr fatbin, symbols, strings, gnu_hash, symbol_versions, versions_needed,
        versions_defined;
} ElfSections;

/* Fails if the table, or one of these sections, does not lie within the file. */
bool elf_sections(ElfReader *reader, ElfSections *sections);
