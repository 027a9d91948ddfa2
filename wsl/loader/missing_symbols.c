/* Binds a process's symbols at once, as Python's dlopen does.
 *
 * A symbol counts as found if any loaded file defines it, which is more than the loader allows. So
 * what is missing here is missing there. */
#include "shared/loader/own_side.h"

#include "shared/base/bytes.h"
#include "wsl/loader/elf_symbols.h"

#include <string.h>

static const ElfSymbols *binary_symbols(Binary *binary)
{
    if (!binary->symbols) {
        ElfSymbols symbols = elf_symbols(binary->path);
        binary->symbols = mem_copy(&symbols, sizeof symbols);
    }
    return binary->symbols;
}

static bool has_fault_with(MissingSymbols missing, const char *library)
{
    FOR_EACH (const MissingSymbol, each, missing)
        if (str_eq(each->library, library))
            return true;
    return false;
}

/* Of the versions that a library lacks, the last in this order is the one to ask for. */
static void note_version(MissingSymbols *missing, const char *path, const NeededVersion *version)
{
    if (!has_fault_with(*missing, version->library) && missing->count < MOST_MISSING)
        *LIST_ADD(*missing) = (MissingSymbol){path, version->library, "", version->version, 1};
    FOR_EACH (MissingSymbol, each, *missing) {
        if (str_eq(each->library, version->library) &&
            strverscmp(version->version, each->version) > 0) {
            each->version = version->version;
            each->needed_by = path;
        }
    }
}

static void find_missing_versions(const Process *process, const LoadedFile *file,
                                  MissingSymbols *missing)
{
    FOR_EACH (const NeededVersion, version, binary_symbols(file->binary)->versions_needed) {
        const Request *request = process_request(process, version->library);
        if (!request || !request->file)
            continue;
        /* The loader lets a library without any versions pass. */
        StrList defined = binary_symbols(request->file->binary)->versions_defined;
        if (defined.count > 0 && !strlist_has(defined, version->version))
            note_version(missing, file->path, version);
    }
}

/* A family's library is named by the start of its name. */
static const char *full_name(const Process *process, const char *library)
{
    for (const Process *each = process; each; each = each->base)
        FOR_EACH (const Request, request, each->requests)
            if (str_starts(request->name, library) &&
                !char_is_letter(request->name[strlen(library)]))
                return request->name;
    return process->habits.loads_nothing_else ? library : NULL;
}

static void note_symbol(const Process *process, const LoadedFile *file, const NeededSymbol *symbol,
                        MissingSymbols *missing)
{
    /* Where no such library is loaded at all, the package's code may load it first. */
    const char *library = full_name(process, symbol->library);
    if (!library)
        return;
    FOR_EACH (MissingSymbol, each, *missing) {
        if (str_eq(each->library, library)) {
            each->count += *each->symbol && str_eq(each->needed_by, file->path);
            return;
        }
    }
    const char *name = elf_symbol_name(file->path, symbol);
    if (*name && missing->count < MOST_MISSING)
        *LIST_ADD(*missing) = (MissingSymbol){file->path, library, name, "", 1};
}

bool find_missing_symbols(const Process *process, MissingSymbols *missing)
{
    size_t count = 0;
    bool is_read = true;
    FOR_EACH (LoadedFile *const, file, process->files) {
        find_missing_versions(process, *file, missing);
        count += binary_symbols((*file)->binary)->needed.count;
        is_read &= binary_symbols((*file)->binary)->is_known;
    }
    WantedSymbols wanted = wanted_symbols_for(count);
    FOR_EACH (LoadedFile *const, file, process->files)
        FOR_EACH (const NeededSymbol, symbol, binary_symbols((*file)->binary)->needed)
            if (process_request(process, symbol->library) || !strchr(symbol->library, '.'))
                wanted_symbols_add(&wanted, symbol->hash);
    for (const Process *each = process; each; each = each->base)
        FOR_EACH (LoadedFile *const, file, each->files)
            if (wanted.count > 0 && (*file)->binary->head.state == BINARY_USABLE &&
                !elf_supply_symbols((*file)->path, &wanted))
                return false;
    FOR_EACH (LoadedFile *const, file, process->files)
        FOR_EACH (const NeededSymbol, symbol, binary_symbols((*file)->binary)->needed)
            if (wanted_symbols_have(&wanted, symbol->hash))
                note_symbol(process, *file, symbol, missing);
    return is_read;
}
