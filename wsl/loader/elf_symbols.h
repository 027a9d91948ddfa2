/* The dynamic symbols of a program or library, and their versions. */
#pragma once

#include "shared/base/str.h"

#include <stdint.h>

typedef struct {
    const char *library, *version;
    unsigned index; /* By which its symbols name it. */
} NeededVersion;

/* Kept without its name, since a library can need many thousands. */
typedef struct {
    uint32_t hash;
    uint32_t number;     /* Its place in the file's table. */
    const char *library; /* The one that its version names, or the start of its family's name. */
} NeededSymbol;

typedef struct {
    bool is_known;
    StrList versions_defined;
    LIST(NeededVersion) versions_needed;
    LIST(NeededSymbol) needed; /* Not the weak ones, and only those whose library is known. */
} ElfSymbols;

ElfSymbols elf_symbols(const char *path);

/* Returns "" if it cannot be read. */
const char *elf_symbol_name(const char *path, const NeededSymbol *symbol);

/* The symbols that are still looked for, by the hashes of their names. */
typedef struct {
    struct WantedSlot *slots;
    size_t capacity, count;
} WantedSymbols;

WantedSymbols wanted_symbols_for(size_t most);
void wanted_symbols_add(WantedSymbols *wanted, uint32_t hash);
bool wanted_symbols_have(const WantedSymbols *wanted, uint32_t hash);

/* Takes out those that the file defines. Fails if it cannot tell which those are. */
bool elf_supply_symbols(const char *path, WantedSymbols *wanted);
