/* The layout is that of Microsoft's "PE Format". All is little-endian. */
#include "shared/binary/pe.h"

#include <stdint.h>
#include <string.h>

enum { MOST_SECTIONS = 96, MOST_DLLS = 512, MOST_IMPORTS = 65536, LONGEST_NAME = 4096 };
enum { SIGNATURE_POINTER = 0x3C, MACHINE_X64 = 0x8664, MAGIC_OF_64_BITS = 0x20B };

/* Offsets from the signature. */
enum {
    AT_MACHINE = 4,
    AT_SECTION_COUNT = 6,
    AT_OPTIONAL_SIZE = 20,
    AT_OPTIONAL = 24,
    AT_DIRECTORY_COUNT = AT_OPTIONAL + 108,
    AT_DIRECTORIES = AT_OPTIONAL + 112,
};

enum { DIRECTORY_EXPORTS = 0, DIRECTORY_IMPORTS = 1, DIRECTORY_DELAYED = 13, DIRECTORY_SIZE = 8 };

typedef struct {
    char name[8];
    uint32_t size, address, stored_size, offset, unused[4];
} SectionHeader;

typedef struct {
    uint32_t names, unused[2], dll, addresses;
} ImportRow;

typedef struct {
    uint32_t unused_1, dll, unused_2[6];
} DelayedRow;

typedef struct {
    uint32_t unused[4], first_number, function_count, name_count, functions, names, numbers;
} ExportTable;

typedef struct {
    Bytes file;
    size_t signature;
    SectionHeader sections[MOST_SECTIONS];
    size_t section_count;
    bool is_garbled; /* Set by any read that leaves the file. */
} Image;

static bool copy_out(void *file, void *data, size_t size, unsigned long long offset)
{
    const Bytes *bytes = file;
    if (offset > bytes->size || size > bytes->size - offset)
        return false;
    memcpy(data, bytes->data + offset, size);
    return true;
}

static uint32_t number_in(Image *image, Bytes bytes, size_t offset, size_t size)
{
    uint32_t number = 0;
    image->is_garbled |= !copy_out(&bytes, &number, size, offset);
    return number;
}

static uint32_t header_number(Image *image, size_t offset, size_t size)
{
    return number_in(image, image->file, image->signature + offset, size);
}

bool pe_is_meant(Bytes file)
{
    return file.size >= 2 && memcmp(file.data, "MZ", 2) == 0;
}

static BinaryState open_image(Bytes file, Image *image)
{
    *image = (Image){.file = file};
    if (!pe_is_meant(file))
        return BINARY_DAMAGED;
    image->signature = number_in(image, file, SIGNATURE_POINTER, sizeof(uint32_t));
    char signature[4];
    if (!copy_out(&file, signature, sizeof signature, image->signature) ||
        memcmp(signature, "PE\0", sizeof signature) != 0)
        return BINARY_DAMAGED;
    if (header_number(image, AT_MACHINE, 2) != MACHINE_X64 && !image->is_garbled)
        return BINARY_FOREIGN;
    size_t count = header_number(image, AT_SECTION_COUNT, 2);
    size_t table = image->signature + AT_OPTIONAL + header_number(image, AT_OPTIONAL_SIZE, 2);
    if (header_number(image, AT_OPTIONAL, 2) == MAGIC_OF_64_BITS && count <= MOST_SECTIONS &&
        copy_out(&file, image->sections, count * sizeof(SectionHeader), table))
        image->section_count = count;
    else
        image->is_garbled = true;
    for (size_t i = 0; i < image->section_count; i++) {
        const SectionHeader *section = &image->sections[i];
        if (section->stored_size > 0 && (size_t)section->offset + section->stored_size > file.size)
            image->is_garbled = true;
    }
    return BINARY_USABLE;
}

/* What the file holds from that address to the end of its section. */
static Bytes bytes_at(const Image *image, uint64_t address)
{
    for (size_t i = 0; i < image->section_count; i++) {
        const SectionHeader *section = &image->sections[i];
        size_t end = (size_t)section->offset + section->stored_size;
        if (address >= section->address && address - section->address < section->stored_size &&
            end <= image->file.size)
            return bytes_slice(image->file, section->offset + (address - section->address), end);
    }
    return (Bytes){0};
}

static bool read_at(Image *image, void *item, size_t size, uint64_t address)
{
    Bytes bytes = bytes_at(image, address);
    image->is_garbled |= !copy_out(&bytes, item, size, 0);
    return !image->is_garbled;
}

/* Points into the file. */
static const char *text_at(Image *image, uint64_t address)
{
    Bytes bytes = bytes_at(image, address);
    size_t size = bytes.size <= LONGEST_NAME ? bytes.size : LONGEST_NAME + 1;
    if (size > 0 && memchr(bytes.data, 0, size))
        return bytes.data;
    image->is_garbled = true;
    return "";
}

/* Returns 0 if it has none. */
static uint64_t directory(Image *image, size_t index)
{
    if (index >= header_number(image, AT_DIRECTORY_COUNT, sizeof(uint32_t)))
        return 0;
    return header_number(image, AT_DIRECTORIES + index * DIRECTORY_SIZE, sizeof(uint32_t));
}

static bool read_import(Image *image, size_t index, ImportRow *row)
{
    uint64_t table = directory(image, DIRECTORY_IMPORTS);
    image->is_garbled |= index > MOST_DLLS;
    return table && read_at(image, row, sizeof *row, table + index * sizeof *row) && row->dll &&
           row->addresses;
}

static bool read_delayed(Image *image, size_t index, DelayedRow *row)
{
    uint64_t table = directory(image, DIRECTORY_DELAYED);
    image->is_garbled |= index > MOST_DLLS;
    return table && read_at(image, row, sizeof *row, table + index * sizeof *row) && row->dll;
}

static void add_dll(Image *image, StrList *names, uint32_t address)
{
    const char *name = text_at(image, address);
    image->is_garbled |= !*name || str_has_control(name);
    if (!strlist_has_nocase(*names, name))
        strlist_add(names, mem_copy(name, strlen(name)));
}

static Section kernel_section(Image *image)
{
    Section found = {.read = copy_out, .file = &image->file};
    for (size_t i = 0; i < image->section_count; i++) {
        const SectionHeader *section = &image->sections[i];
        if (memcmp(section->name, ".nv_fatb", sizeof section->name) != 0)
            continue;
        found.offset = section->offset;
        found.size = section->size < section->stored_size ? section->size : section->stored_size;
    }
    return found;
}

BinaryFile pe_read(Bytes file)
{
    Image image;
    BinaryFile binary = {.state = open_image(file, &image)};
    if (binary.state != BINARY_USABLE)
        return binary;
    ImportRow import;
    for (size_t i = 0; read_import(&image, i, &import); i++)
        add_dll(&image, &binary.needed, import.dll);
    DelayedRow delayed;
    for (size_t i = 0; read_delayed(&image, i, &delayed); i++)
        add_dll(&image, &binary.delayed, delayed.dll);
    binary.has_kernels = kernel_section(&image).size > 0;
    binary.is_garbled = image.is_garbled;
    return binary;
}

bool pe_kernels(Bytes file, FatbinReach reach, KernelGroups *groups)
{
    Image image;
    *groups = (KernelGroups){0};
    return open_image(file, &image) == BINARY_USABLE && !image.is_garbled &&
           fatbin_read_of_file(kernel_section(&image), file.size, reach, groups);
}

static void add_imports(Image *image, uint64_t table, StrList *names)
{
    enum { BIT_OF_NUMBER = 63, HINT_SIZE = 2 };
    uint64_t item = 0;
    for (; names->count < MOST_IMPORTS && read_at(image, &item, sizeof item, table) && item;
         table += sizeof item) {
        if (item >> BIT_OF_NUMBER) {
            strlist_add(names, str_format("#%u", (unsigned)(item & UINT16_MAX)));
        } else {
            const char *name = text_at(image, item + HINT_SIZE);
            strlist_add(names, mem_copy(name, strlen(name)));
        }
    }
}

StrList pe_imports_from(Bytes file, const char *dll)
{
    Image image;
    StrList names = {0};
    ImportRow row;
    if (open_image(file, &image) != BINARY_USABLE)
        return names;
    for (size_t i = 0; read_import(&image, i, &row); i++)
        if (str_eq_nocase(text_at(&image, row.dll), dll))
            add_imports(&image, row.names ? row.names : row.addresses, &names);
    return image.is_garbled ? (StrList){0} : names;
}

static uint32_t table_item(Image *image, uint32_t table, size_t index)
{
    return number_in(image, bytes_at(image, table), index * sizeof(uint32_t), sizeof(uint32_t));
}

/* The names are sorted, and Windows searches them in this way too. */
static bool exports_name(Image *image, const ExportTable *table, const char *name)
{
    size_t low = 0, high = table->name_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(name, text_at(image, table_item(image, table->names, middle)));
        if (order == 0)
            return true;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return false;
}

static bool exports(Image *image, const ExportTable *table, const char *name)
{
    long long number = 0;
    if (!str_to_number(str_or(str_after(name, "#"), ""), &number))
        return exports_name(image, table, name);
    number -= table->first_number;
    return number >= 0 && number < table->function_count &&
           table_item(image, table->functions, (size_t)number) != 0;
}

StrList pe_lacking_exports(Bytes file, StrList names)
{
    Image image;
    StrList lacking = {0};
    if (open_image(file, &image) != BINARY_USABLE)
        return lacking;
    ExportTable table = {0};
    if (directory(&image, DIRECTORY_EXPORTS))
        read_at(&image, &table, sizeof table, directory(&image, DIRECTORY_EXPORTS));
    FOR_EACH (const char *, name, names)
        if (!exports(&image, &table, *name))
            strlist_add(&lacking, *name);
    return image.is_garbled ? (StrList){0} : lacking;
}
