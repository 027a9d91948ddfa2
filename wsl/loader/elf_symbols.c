#include "wsl/loader/elf_symbols.h"

#include "shared/compat/cuda_libraries.h"
#include "wsl/loader/elf_reader.h"

#include <string.h>

enum { MOST_SYMBOLS = 2000000, MOST_NEEDED = 100000, MOST_VERSIONS = 1000, VERSION_BITS = 0x7fff };

typedef struct {
    ElfReader reader;
    ElfSections sections;
    size_t count;
    ElfWindow symbols, strings, other;
} Table;

/* The caller closes the reader in any case. */
static bool open_table(const char *path, Table *table)
{
    *table = (Table){0};
    table->symbols.reader = table->strings.reader = table->other.reader = &table->reader;
    if (elf_open(path, &table->reader) != BINARY_USABLE ||
        !elf_sections(&table->reader, &table->sections))
        return false;
    table->count = table->sections.symbols.sh_size / sizeof(Elf64_Sym);
    return table->count > 0 && table->count <= MOST_SYMBOLS;
}

static bool read_symbol(Table *table, size_t number, Elf64_Sym *symbol)
{
    return window_read(&table->symbols, symbol, sizeof *symbol,
                       table->sections.symbols.sh_offset + number * sizeof *symbol);
}

/* Good until the next text is read. */
static const char *text_at(Table *table, uint32_t offset)
{
    return offset < table->sections.strings.sh_size
               ? window_text(&table->strings, table->sections.strings.sh_offset + offset)
               : NULL;
}

static const char *copy_of_text(Table *table, uint32_t offset)
{
    const char *text = str_or(text_at(table, offset), "");
    return mem_copy(text, strlen(text));
}

/* The function of DT_GNU_HASH. */
static uint32_t hash_of(const char *name)
{
    uint32_t hash = 5381;
    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    return hash;
}

static bool read_versions_defined(Table *table, ElfSymbols *symbols)
{
    const Elf64_Shdr *section = &table->sections.versions_defined;
    for (unsigned long long at = section->sh_offset; section->sh_size > 0;) {
        Elf64_Verdef version;
        Elf64_Verdaux name;
        if (symbols->versions_defined.count == MOST_VERSIONS ||
            !window_read(&table->other, &version, sizeof version, at) ||
            !window_read(&table->other, &name, sizeof name, at + version.vd_aux))
            return false;
        strlist_add(&symbols->versions_defined, copy_of_text(table, name.vda_name));
        if (version.vd_next == 0)
            break;
        at += version.vd_next;
    }
    return true;
}

static bool read_versions_needed(Table *table, ElfSymbols *symbols)
{
    const Elf64_Shdr *section = &table->sections.versions_needed;
    int count = 0;
    for (unsigned long long at = section->sh_offset; section->sh_size > 0;) {
        Elf64_Verneed file;
        if (!window_read(&table->other, &file, sizeof file, at))
            return false;
        const char *library = copy_of_text(table, file.vn_file);
        Elf64_Vernaux version = {.vna_next = file.vn_aux};
        unsigned long long next = at;
        do {
            next += version.vna_next;
            if (++count > MOST_VERSIONS ||
                !window_read(&table->other, &version, sizeof version, next))
                return false;
            NeededVersion needed = {library, copy_of_text(table, version.vna_name),
                                    version.vna_other & VERSION_BITS};
            if (!(version.vna_flags & VER_FLG_WEAK))
                *LIST_ADD(symbols->versions_needed) = needed;
        } while (version.vna_next != 0);
        if (file.vn_next == 0)
            break;
        at += file.vn_next;
    }
    return true;
}

static const char *library_of(Table *table, const ElfSymbols *symbols, size_t number,
                              const char *name)
{
    const Elf64_Shdr *versions = &table->sections.symbol_versions;
    Elf64_Versym index = 0;
    if (versions->sh_size > 0)
        window_read(&table->other, &index, sizeof index,
                    versions->sh_offset + number * sizeof index);
    FOR_EACH (const NeededVersion, version, symbols->versions_needed)
        if (version->index == (index & VERSION_BITS))
            return version->library;
    const SymbolFamily *family = symbol_family_of(name);
    return family ? family->library : NULL;
}

static bool read_needed(Table *table, ElfSymbols *symbols)
{
    for (size_t number = 1; number < table->count; number++) {
        Elf64_Sym symbol;
        if (!read_symbol(table, number, &symbol) || symbols->needed.count == MOST_NEEDED)
            return false;
        if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL)
            continue;
        const char *name = text_at(table, symbol.st_name);
        const char *library = name ? library_of(table, symbols, number, name) : NULL;
        if (library)
            *LIST_ADD(symbols->needed) = (NeededSymbol){hash_of(name), (uint32_t)number, library};
    }
    return true;
}

ElfSymbols elf_symbols(const char *path)
{
    Table table;
    ElfSymbols symbols = {.is_known = true};
    bool is_read = open_table(path, &table) && read_versions_defined(&table, &symbols) &&
                   read_versions_needed(&table, &symbols) && read_needed(&table, &symbols);
    elf_close(&table.reader);
    return is_read && !table.reader.had_error ? symbols : (ElfSymbols){0};
}

const char *elf_symbol_name(const char *path, const NeededSymbol *symbol)
{
    Table table;
    Elf64_Sym entry;
    bool is_read = open_table(path, &table) && read_symbol(&table, symbol->number, &entry);
    const char *name = is_read ? copy_of_text(&table, entry.st_name) : "";
    elf_close(&table.reader);
    return name;
}

/* A file's own table keeps each hash without its lowest bit. So two hashes that differ only in that
 * share a slot, which has a bit for each. */
struct WantedSlot {
    uint32_t upper_bits;
    bool is_used;
    unsigned char wanted;
};

static struct WantedSlot *slot_of(const WantedSymbols *wanted, uint32_t hash)
{
    size_t at = (hash >> 1) % wanted->capacity;
    while (wanted->slots[at].is_used && wanted->slots[at].upper_bits != hash >> 1)
        at = (at + 1) % wanted->capacity;
    return &wanted->slots[at];
}

static unsigned char bit_of(uint32_t hash)
{
    return hash & 1 ? 2 : 1;
}

WantedSymbols wanted_symbols_for(size_t most)
{
    size_t capacity = 2 * most + 1;
    return (WantedSymbols){mem_alloc(capacity * sizeof(struct WantedSlot)), capacity, 0};
}

bool wanted_symbols_have(const WantedSymbols *wanted, uint32_t hash)
{
    return slot_of(wanted, hash)->wanted & bit_of(hash);
}

void wanted_symbols_add(WantedSymbols *wanted, uint32_t hash)
{
    wanted->count += !wanted_symbols_have(wanted, hash);
    struct WantedSlot *slot = slot_of(wanted, hash);
    *slot = (struct WantedSlot){hash >> 1, true, (unsigned char)(slot->wanted | bit_of(hash))};
}

static bool supply_symbol(Table *table, size_t number, WantedSymbols *wanted)
{
    Elf64_Sym symbol;
    if (!read_symbol(table, number, &symbol))
        return false;
    const char *name = symbol.st_shndx == SHN_UNDEF ? NULL : text_at(table, symbol.st_name);
    uint32_t hash = name ? hash_of(name) : 0;
    if (name && wanted_symbols_have(wanted, hash)) {
        slot_of(wanted, hash)->wanted ^= bit_of(hash);
        wanted->count--;
    }
    return true;
}

/* The hashes of the defined symbols spare reading nearly all of their names. */
static bool supply_symbols(Table *table, WantedSymbols *wanted)
{
    const Elf64_Shdr *section = &table->sections.gnu_hash;
    struct {
        uint32_t buckets, first_symbol, filter_words, shift;
    } header = {0};
    if (section->sh_size > 0 &&
        !window_read(&table->other, &header, sizeof header, section->sh_offset))
        return false;
    unsigned long long hashes = sizeof header + 8ULL * header.filter_words + 4ULL * header.buckets;
    bool has_hashes = header.first_symbol <= table->count &&
                      section->sh_size == hashes + 4 * (table->count - header.first_symbol);
    size_t first = has_hashes ? header.first_symbol : 0;
    for (size_t number = first; number < table->count && wanted->count > 0; number++) {
        uint32_t hash = 0;
        if (has_hashes && !window_read(&table->other, &hash, sizeof hash,
                                       section->sh_offset + hashes + 4 * (number - first)))
            return false;
        if ((!has_hashes || slot_of(wanted, hash)->wanted) && !supply_symbol(table, number, wanted))
            return false;
    }
    return true;
}

bool elf_supply_symbols(const char *path, WantedSymbols *wanted)
{
    Table table;
    bool is_read = open_table(path, &table) && supply_symbols(&table, wanted);
    elf_close(&table.reader);
    return is_read && !table.reader.had_error;
}
