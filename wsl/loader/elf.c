#include "wsl/loader/elf_reader.h"

#include <limits.h>
#include <string.h>

enum { MOST_SEGMENTS = 64, MOST_ENTRIES = 512, LONGEST_STRING = 32768 };

typedef struct {
    Elf64_Phdr items[MOST_SEGMENTS];
    size_t count;
} Segments;

BinaryState elf_state(const char *path)
{
    ElfReader reader;
    BinaryState state = elf_open(path, &reader);
    elf_close(&reader);
    return state;
}

static unsigned long long offset_of(const Segments *segments, unsigned long long address)
{
    for (size_t i = 0; i < segments->count; i++) {
        const Elf64_Phdr *segment = &segments->items[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return address - segment->p_vaddr + segment->p_offset;
    }
    return LLONG_MAX;
}

static const char *string_at(ElfWindow *strings, unsigned long long offset)
{
    const char *text = window_text(strings, offset);
    if (text)
        return mem_copy(text, strlen(text));
    char whole[LONGEST_STRING];
    return mem_copy(whole,
                    strnlen(whole, elf_read_at(strings->reader, whole, sizeof whole, offset)));
}

static void read_dynamic(ElfReader *reader, const Segments *segments, const Elf64_Phdr *dynamic,
                         BinaryFile *elf)
{
    Elf64_Dyn entries[MOST_ENTRIES];
    size_t got = elf_read_at(reader, entries, sizeof entries, dynamic->p_offset) / sizeof *entries;
    size_t count = 0;
    unsigned long long table = LLONG_MAX;
    for (; count < got && entries[count].d_tag != DT_NULL; count++)
        if (entries[count].d_tag == DT_STRTAB)
            table = offset_of(segments, entries[count].d_un.d_ptr);
    elf->is_garbled |= table >= reader->size;
    ElfWindow strings = {.reader = reader};
    for (size_t i = 0; i < count; i++) {
        unsigned long long offset = table + entries[i].d_un.d_val;
        if (entries[i].d_tag == DT_NEEDED)
            strlist_add(&elf->needed, string_at(&strings, offset));
        else if (entries[i].d_tag == DT_SONAME)
            elf->soname = string_at(&strings, offset);
        else if (entries[i].d_tag == DT_RPATH)
            elf->rpath = string_at(&strings, offset);
        else if (entries[i].d_tag == DT_RUNPATH)
            elf->runpath = string_at(&strings, offset);
    }
    FOR_EACH (const char *, name, elf->needed)
        elf->is_garbled |= !**name || str_has_control(*name);
}

static void read_segments(ElfReader *reader, BinaryFile *elf)
{
    Segments segments;
    size_t wanted = reader->header.e_phnum < MOST_SEGMENTS ? reader->header.e_phnum : MOST_SEGMENTS;
    segments.count =
        elf_read_at(reader, segments.items, wanted * sizeof(Elf64_Phdr), reader->header.e_phoff) /
        sizeof(Elf64_Phdr);
    elf->is_garbled = segments.count < wanted || (wanted == 0 && reader->header.e_type != ET_REL);
    /* Of several, the loader takes the last. */
    const Elf64_Phdr *dynamic = NULL;
    /* Unless a segment says otherwise. */
    elf->needs_executable_stack = true;
    for (size_t i = 0; i < segments.count; i++) {
        const Elf64_Phdr *segment = &segments.items[i];
        if (segment->p_type == PT_DYNAMIC)
            dynamic = segment;
        if (segment->p_type == PT_GNU_STACK)
            elf->needs_executable_stack = segment->p_flags & PF_X;
        elf->is_garbled |= segment->p_type == PT_LOAD && segment->p_filesz > 0 &&
                           !elf_holds(reader, segment->p_offset, segment->p_filesz);
    }
    if (dynamic)
        read_dynamic(reader, &segments, dynamic, elf);
}

BinaryFile elf_read(const char *path)
{
    ElfReader reader;
    BinaryFile elf = {.state = elf_open(path, &reader)};
    if (elf.state == BINARY_USABLE) {
        read_segments(&reader, &elf);
        ElfSections sections;
        elf.is_garbled |= !elf_sections(&reader, &sections);
        elf.has_kernels = sections.fatbin.sh_size > 0;
    }
    elf.had_error = reader.had_error;
    elf_close(&reader);
    return elf;
}

static bool read_exactly(void *reader, void *data, size_t size, unsigned long long offset)
{
    return elf_read_at(reader, data, size, offset) == size;
}

bool elf_kernels(const char *path, FatbinReach reach, KernelGroups *groups)
{
    ElfReader reader;
    ElfSections sections;
    *groups = (KernelGroups){0};
    bool is_read = elf_open(path, &reader) == BINARY_USABLE && elf_sections(&reader, &sections) &&
                   fatbin_read_of_file((Section){read_exactly, &reader, sections.fatbin.sh_offset,
                                                 sections.fatbin.sh_size},
                                       reader.size, reach, groups);
    elf_close(&reader);
    return is_read;
}
