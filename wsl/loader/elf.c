#include "wsl/loader/elf.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_SEGMENTS = 64, MOST_ENTRIES = 512, LONGEST_STRING = 32768 };

typedef struct {
    int file;
    Elf64_Ehdr header;
    Elf64_Phdr segments[MOST_SEGMENTS];
    size_t segment_count;
} Reader;

static size_t read_at(const Reader *reader, void *data, size_t size, unsigned long long offset)
{
    ssize_t got = offset < LLONG_MAX / 2 ? pread(reader->file, data, size, (off_t)offset) : 0;
    return got < 0 ? 0 : (size_t)got;
}

/* The caller closes the file unless the state is ELF_ABSENT. */
static ElfState open_elf(const char *path, Reader *reader)
{
    reader->file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (reader->file < 0)
        return ELF_ABSENT;
    const Elf64_Ehdr *header = &reader->header;
    if (read_at(reader, &reader->header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return ELF_DAMAGED;
    return header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_machine == EM_X86_64 ? ELF_USABLE
                                                                                     : ELF_FOREIGN;
}

ElfState elf_state(const char *path)
{
    Reader reader;
    ElfState state = open_elf(path, &reader);
    if (state != ELF_ABSENT)
        close(reader.file);
    return state;
}

static unsigned long long offset_of(const Reader *reader, unsigned long long address)
{
    for (size_t i = 0; i < reader->segment_count; i++) {
        const Elf64_Phdr *segment = &reader->segments[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return address - segment->p_vaddr + segment->p_offset;
    }
    return LLONG_MAX;
}

static const char *string_at(const Reader *reader, unsigned long long offset)
{
    enum { USUAL_SIZE = 256 };
    char text[LONGEST_STRING];
    size_t size = read_at(reader, text, USUAL_SIZE, offset);
    if (!memchr(text, 0, size))
        size = read_at(reader, text, sizeof text, offset);
    return mem_copy(text, strnlen(text, size));
}

static void read_dynamic(const Reader *reader, const Elf64_Phdr *segment, ElfFile *elf)
{
    Elf64_Dyn entries[MOST_ENTRIES];
    size_t got = read_at(reader, entries, sizeof entries, segment->p_offset) / sizeof *entries;
    size_t count = 0;
    unsigned long long strings = LLONG_MAX;
    for (; count < got && entries[count].d_tag != DT_NULL; count++)
        if (entries[count].d_tag == DT_STRTAB)
            strings = offset_of(reader, entries[count].d_un.d_ptr);
    for (size_t i = 0; i < count; i++) {
        unsigned long long offset = strings + entries[i].d_un.d_val;
        if (entries[i].d_tag == DT_NEEDED)
            strlist_add(&elf->needed, string_at(reader, offset));
        else if (entries[i].d_tag == DT_SONAME)
            elf->soname = string_at(reader, offset);
        else if (entries[i].d_tag == DT_RPATH)
            elf->rpath = string_at(reader, offset);
        else if (entries[i].d_tag == DT_RUNPATH)
            elf->runpath = string_at(reader, offset);
    }
}

ElfFile elf_read(const char *path)
{
    Reader reader = {0};
    ElfFile elf = {.state = open_elf(path, &reader)};
    if (elf.state == ELF_USABLE) {
        size_t got =
            read_at(&reader, reader.segments, sizeof reader.segments, reader.header.e_phoff) /
            sizeof *reader.segments;
        reader.segment_count = got < reader.header.e_phnum ? got : reader.header.e_phnum;
    }
    /* Of several, the loader takes the last. */
    const Elf64_Phdr *dynamic = NULL;
    for (size_t i = 0; i < reader.segment_count; i++)
        if (reader.segments[i].p_type == PT_DYNAMIC)
            dynamic = &reader.segments[i];
    if (dynamic)
        read_dynamic(&reader, dynamic, &elf);
    if (elf.state != ELF_ABSENT)
        close(reader.file);
    return elf;
}
