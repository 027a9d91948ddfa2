#include "wsl/loader/elf_reader.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

size_t elf_read_at(ElfReader *reader, void *data, size_t size, unsigned long long offset)
{
    ssize_t got = offset < reader->size ? pread(reader->file, data, size, (off_t)offset) : 0;
    reader->had_error |= got < 0;
    return got < 0 ? 0 : (size_t)got;
}

bool elf_holds(const ElfReader *reader, unsigned long long offset, unsigned long long size)
{
    return offset <= reader->size && size <= reader->size - offset;
}

BinaryState elf_open(const char *path, ElfReader *reader)
{
    *reader = (ElfReader){.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)};
    struct stat status;
    if (reader->file < 0 || fstat(reader->file, &status) != 0)
        return BINARY_ABSENT;
    reader->size = S_ISREG(status.st_mode) ? (unsigned long long)status.st_size : 0;
    const Elf64_Ehdr *header = &reader->header;
    if (elf_read_at(reader, &reader->header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return BINARY_DAMAGED;
    return header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_machine == EM_X86_64
               ? BINARY_USABLE
               : BINARY_FOREIGN;
}

void elf_close(ElfReader *reader)
{
    if (reader->file >= 0)
        close(reader->file);
}

static void move_window(ElfWindow *window, unsigned long long offset)
{
    window->start = offset;
    window->size = elf_read_at(window->reader, window->data, sizeof window->data, offset);
}

static size_t bytes_from(const ElfWindow *window, unsigned long long offset)
{
    bool is_inside = offset >= window->start && offset - window->start < window->size;
    return is_inside ? window->size - (size_t)(offset - window->start) : 0;
}

bool window_read(ElfWindow *window, void *item, size_t size, unsigned long long offset)
{
    if (bytes_from(window, offset) < size)
        move_window(window, offset);
    if (bytes_from(window, offset) < size)
        return false;
    memcpy(item, window->data + (offset - window->start), size);
    return true;
}

const char *window_text(ElfWindow *window, unsigned long long offset)
{
    size_t size = bytes_from(window, offset);
    if (size > 0 && memchr(window->data + (offset - window->start), 0, size))
        return window->data + (offset - window->start);
    move_window(window, offset);
    return memchr(window->data, 0, window->size) ? window->data : NULL;
}

static bool read_section(ElfWindow *table, size_t index, Elf64_Shdr *section)
{
    const Elf64_Ehdr *header = &table->reader->header;
    return index < header->e_shnum &&
           window_read(table, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

/* Where the section goes, or NULL for one that is of no use here. */
static Elf64_Shdr *place_of(const Elf64_Shdr *section, const char *name, ElfSections *sections)
{
    switch (section->sh_type) {
    case SHT_DYNSYM:
        return &sections->symbols;
    case SHT_GNU_HASH:
        return &sections->gnu_hash;
    case SHT_GNU_versym:
        return &sections->symbol_versions;
    case SHT_GNU_verneed:
        return &sections->versions_needed;
    case SHT_GNU_verdef:
        return &sections->versions_defined;
    default:
        return section->sh_type != SHT_NOBITS && str_eq(name, ".nv_fatbin") ? &sections->fatbin
                                                                            : NULL;
    }
}

bool elf_sections(ElfReader *reader, ElfSections *sections)
{
    *sections = (ElfSections){0};
    if (reader->header.e_shnum == 0)
        return true;
    ElfWindow table = {.reader = reader};
    ElfWindow names = {.reader = reader};
    Elf64_Shdr name_table;
    if (!read_section(&table, reader->header.e_shstrndx, &name_table))
        return false;
    for (size_t i = 0; i < reader->header.e_shnum; i++) {
        Elf64_Shdr section;
        if (!read_section(&table, i, &section))
            return false;
        Elf64_Shdr *place = place_of(
            &section, window_text(&names, name_table.sh_offset + section.sh_name), sections);
        if (place && !elf_holds(reader, section.sh_offset, section.sh_size))
            return false;
        if (place)
            *place = section;
    }
    return sections->symbols.sh_size == 0 ||
           (read_section(&table, sections->symbols.sh_link, &sections->strings) &&
            sections->strings.sh_type == SHT_STRTAB &&
            elf_holds(reader, sections->strings.sh_offset, sections->strings.sh_size));
}
