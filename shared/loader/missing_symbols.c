#include "shared/loader/own_side.h"

#include "shared/base/bytes.h"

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
    } else if (find_missing_symbols(process, &missing)) {
        FOR_EACH (const MissingSymbol, each, missing)
            strlist_extend(&values, STRLIST(each->needed_by, each->library, each->symbol,
                                            each->version, str_format("%lld", each->count)));
        file_cache_put(cache, key, values, process->files.items[0]->path);
    }
    return missing;
}
