#include "shared/loader/binaries.h"

#include "shared/loader/own_side.h"

Binaries *binaries_open(const char *subject)
{
    return mem_copy(&(Binaries){.cache = file_cache_open(subject)}, sizeof(Binaries));
}

static StrList values_of_head(const BinaryFile *head)
{
    const char *traits =
        str_format("%s%s%s%s", head->is_garbled ? "garbled " : "",
                   head->needs_executable_stack ? "stack " : "",
                   head->has_kernels ? "kernels " : "", head->runpath ? "runpath" : "");
    StrList values = STRLIST(str_format("%d", head->state), traits, head->soname,
                             head->runpath ? head->runpath : head->rpath);
    values_add_list(&values, head->delayed);
    strlist_extend(&values, head->needed);
    return values;
}

static BinaryFile head_of_values(StrList values)
{
    BinaryFile head = {.state = (BinaryState)(values_take_number(&values) % (BINARY_USABLE + 1))};
    const char *traits = values_take(&values);
    head.is_garbled = str_contains(traits, "garbled");
    head.has_kernels = str_contains(traits, "kernels");
    head.needs_executable_stack = str_contains(traits, "stack");
    head.soname = values_take(&values);
    *(str_contains(traits, "runpath") ? &head.runpath : &head.rpath) = values_take(&values);
    head.delayed = values_take_list(&values);
    head.needed = values;
    return head;
}

static BinaryFile head_through_cache(FileCache *cache, const char *path, const char *identity)
{
    const char *key = str_format("file %s", identity);
    StrList values;
    if (file_cache_get(cache, key, &values))
        return head_of_values(values);
    BinaryFile head = binary_file_read(path);
    if (head.state != BINARY_ABSENT && !head.had_error)
        file_cache_put(cache, key, values_of_head(&head), path);
    return head;
}

Binary *binary_at(Binaries *binaries, const char *path)
{
    const char *identity = file_identity(binaries->cache, path);
    if (!identity)
        return NULL;
    if (index_find(&binaries->by_identity, identity) == INDEX_NONE) {
        Binary binary = {identity, path, head_through_cache(binaries->cache, path, identity), NULL};
        index_put(&binaries->by_identity, identity, binaries->read.count);
        *LIST_ADD(binaries->read) = mem_copy(&binary, sizeof binary);
    }
    Binary *binary = binaries->read.items[index_find(&binaries->by_identity, identity)];
    return binary->head.state == BINARY_ABSENT || binary->head.state == BINARY_FOREIGN ? NULL
                                                                                       : binary;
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
    if (!binary_file_kernels(binary->path, reach, groups))
        return false;
    FOR_EACH (const KernelGroup, group, *groups) {
        strlist_extend(&values, STRLIST(str_format("%lld", group->count), group->ptx_version));
        values_add_list(&values, group->targets);
    }
    file_cache_put(binaries->cache, key, values, binary->path);
    return true;
}
