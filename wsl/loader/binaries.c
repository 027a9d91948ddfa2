#include "wsl/loader/binaries.h"

Binaries *binaries_open(const char *subject)
{
    return mem_copy(&(Binaries){.cache = file_cache_open(subject)}, sizeof(Binaries));
}

static StrList values_of_elf(const ElfFile *elf)
{
    const char *traits =
        str_format("%s%s%s", elf->is_garbled ? "garbled " : "", elf->has_kernels ? "kernels " : "",
                   elf->runpath ? "runpath" : "");
    StrList values = STRLIST(str_format("%d", elf->state), traits, elf->soname,
                             elf->runpath ? elf->runpath : elf->rpath);
    strlist_extend(&values, elf->needed);
    return values;
}

static ElfFile elf_of_values(StrList values)
{
    ElfFile elf = {.state = (ElfState)(values_take_number(&values) % (ELF_USABLE + 1))};
    const char *traits = values_take(&values);
    elf.is_garbled = str_contains(traits, "garbled");
    elf.has_kernels = str_contains(traits, "kernels");
    elf.soname = values_take(&values);
    *(str_contains(traits, "runpath") ? &elf.runpath : &elf.rpath) = values_take(&values);
    elf.needed = values;
    return elf;
}

static ElfFile elf_through_cache(FileCache *cache, const char *path, const char *identity)
{
    const char *key = str_format("elf %s", identity);
    StrList values;
    if (file_cache_get(cache, key, &values))
        return elf_of_values(values);
    ElfFile elf = elf_read(path);
    if (elf.state != ELF_ABSENT && !elf.had_error)
        file_cache_put(cache, key, values_of_elf(&elf), path);
    return elf;
}

Binary *binary_at(Binaries *binaries, const char *path)
{
    const char *identity = file_identity(binaries->cache, path);
    if (!identity)
        return NULL;
    if (index_find(&binaries->by_identity, identity) == INDEX_NONE) {
        Binary binary = {identity, path, elf_through_cache(binaries->cache, path, identity), NULL};
        index_put(&binaries->by_identity, identity, binaries->read.count);
        *LIST_ADD(binaries->read) = mem_copy(&binary, sizeof binary);
    }
    Binary *binary = binaries->read.items[index_find(&binaries->by_identity, identity)];
    return binary->elf.state == ELF_ABSENT || binary->elf.state == ELF_FOREIGN ? NULL : binary;
}

const ElfSymbols *binary_symbols(Binary *binary)
{
    if (!binary->symbols) {
        ElfSymbols symbols = elf_symbols(binary->path);
        binary->symbols = mem_copy(&symbols, sizeof symbols);
    }
    return binary->symbols;
}

bool binary_kernels(Binaries *binaries, const Binary *binary, FatbinReach reach,
                    KernelGroups *groups)
{
    const char *key = str_format("kernels %d %s", reach, binary->identity);
    StrList values = {0};
    *groups = (KernelGroups){0};
    if (file_cache_get(binaries->cache, key, &values)) {
        while (values.count > 0) {
            KernelGroup *group = LIST_ADD(*groups);
            group->count = values_take_number(&values);
            group->ptx_version = values_take(&values);
            group->targets = values_take_list(&values);
        }
        return true;
    }
    if (!elf_kernels(binary->path, reach, groups))
        return false;
    FOR_EACH (const KernelGroup, group, *groups) {
        strlist_extend(&values, STRLIST(str_format("%lld", group->count), group->ptx_version));
        values_add_list(&values, group->targets);
    }
    file_cache_put(binaries->cache, key, values, binary->path);
    return true;
}
