/* Binds a process's symbols at once, as Python's dlopen does.
 *
 * A symbol counts as found if any loaded file defines it, which is more than the loader allows. So
 * what is missing here is missing there. */
#include "wsl/loader/process.h"

#include "shared/base/bytes.h"

#include <string.h>

enum { MOST_MISSING = 20 };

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

/* Fails if a file could not be read. */
static bool find_missing(const Process *process, MissingSymbols *missing)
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
            if (wanted.count > 0 && (*file)->binary->elf.state == ELF_USABLE &&
                !elf_supply_symbols((*file)->path, &wanted))
                return false;
    FOR_EACH (LoadedFile *const, file, process->files)
        FOR_EACH (const NeededSymbol, symbol, binary_symbols((*file)->binary)->needed)
            if (wanted_symbols_have(&wanted, symbol->hash))
                note_symbol(process, *file, symbol, missing);
    return is_read;
}

/* The outcome depends on every loaded file, and names them by their paths. */
static const char *key_of(const Process *process)
{
    unsigned digest = 0;
    for (const Process *each = process; each; each = each->base) {
        FOR_EACH (LoadedFile *const, file, each->files)
            digest = (digest * 31 + bytes_hash(bytes_of((*file)->binary->identity))) * 31 +
                     bytes_hash(bytes_of((*file)->path));
    }
    return str_format("symbols %s %08x", process->files.items[0]->binary->identity, digest);
}

MissingSymbols process_missing_symbols(const Process *process)
{
    MissingSymbols missing = {0};
    if (process->files.count == 0 || !process_is_whole(process))
        return missing;
    FileCache *cache = process->loader->binaries->cache;
    const char *key = key_of(process);
    StrList values = {0};
    if (file_cache_get(cache, key, &values)) {
        while (values.count > 0) {
            MissingSymbol *each = LIST_ADD(missing);
            each->needed_by = values_take(&values);
            each->library = values_take(&values);
            each->symbol = values_take(&values);
            each->version = values_take(&values);
            each->count = values_take_number(&values);
        }
    } else if (find_missing(process, &missing)) {
        FOR_EACH (const MissingSymbol, each, missing)
            strlist_extend(&values, STRLIST(each->needed_by, each->library, each->symbol,
                                            each->version, str_format("%lld", each->count)));
        file_cache_put(cache, key, values, process->files.items[0]->path);
    }
    return missing;
}
