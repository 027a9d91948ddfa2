/* A section is a row of containers, one for each source file, and a container is a row of entries,
 * one for each target. NVIDIA publishes neither layout; all is little-endian. */
#include "shared/binary/fatbin.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CONTAINER_MAGIC 0xBA55ED50U

enum { KIND_PTX = 1, KIND_MACHINE_CODE = 2 };
enum { FLAG_ONE_GPU = 0x100000, FLAG_ONE_FAMILY = 0x200000 };
enum { MOST_READS = 500000, MOST_TARGETS = 64, MOST_GROUPS = 256, LARGEST_SM = 9999 };
enum { SAMPLE_SIZE = 16, FEWEST_TARGETS_OF_A_LIST = 4 };

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
} ContainerHeader;

typedef struct {
    uint16_t kind, unused_1;
    uint32_t header_size;
    uint64_t payload_size, unused_2;
    uint16_t minor, major;
    uint32_t sm;
    uint64_t unused_3, flags, unused_4[2];
} EntryHeader;

/* A target is a number, by which machine code sorts before PTX and older GPUs before newer. */
enum { SUFFIX_BITS = 2, PTX_BIT = 1 << 20 };

typedef struct {
    unsigned targets[MOST_TARGETS];
    size_t target_count;
    unsigned ptx_version; /* The major in the upper half. */
    long long count;
} Group;

typedef struct {
    Section section;
    int reads;
    LIST(Group) groups;
    long long containers;
} Walk;

static bool read_header(Walk *walk, void *header, size_t size, uint64_t at, uint64_t end)
{
    return size <= end - at && ++walk->reads <= MOST_READS &&
           walk->section.read(walk->section.file, header, size, walk->section.offset + at);
}

static bool add_target(Group *group, const EntryHeader *entry)
{
    if (entry->sm == 0 || entry->sm > LARGEST_SM)
        return false;
    unsigned target = entry->sm << SUFFIX_BITS;
    if (entry->flags & FLAG_ONE_GPU)
        target |= 1;
    else if (entry->flags & FLAG_ONE_FAMILY)
        target |= 2;
    if (entry->kind == KIND_PTX) {
        target |= PTX_BIT;
        group->ptx_version = (unsigned)entry->major << 16 | entry->minor;
    }
    size_t place = 0;
    while (place < group->target_count && group->targets[place] < target)
        place++;
    if (place < group->target_count && group->targets[place] == target)
        return true;
    if (group->target_count == MOST_TARGETS)
        return false;
    memmove(group->targets + place + 1, group->targets + place,
            (group->target_count++ - place) * sizeof target);
    group->targets[place] = target;
    return true;
}

static bool count_container(Walk *walk, const Group *container)
{
    walk->containers++;
    FOR_EACH (Group, group, walk->groups) {
        if (group->ptx_version == container->ptx_version &&
            memcmp(group->targets, container->targets, sizeof group->targets) == 0) {
            group->count++;
            return true;
        }
    }
    *LIST_ADD(walk->groups) = *container;
    return walk->groups.count <= MOST_GROUPS;
}

static bool read_container(Walk *walk, uint64_t at, uint64_t end)
{
    Group container = {.count = 1};
    while (at < end) {
        EntryHeader entry;
        if (!read_header(walk, &entry, sizeof entry, at, end) || entry.header_size < sizeof entry ||
            entry.header_size > end - at || entry.payload_size > end - at - entry.header_size)
            return false;
        bool is_code = entry.kind == KIND_PTX || entry.kind == KIND_MACHINE_CODE;
        if (is_code && !add_target(&container, &entry))
            return false;
        at += entry.header_size + entry.payload_size;
    }
    return container.target_count == 0 || count_container(walk, &container);
}

/* A library that has a source file for each GPU, as cuBLASLt has, never shows such a list. */
static bool shows_list_of_build(const Walk *walk)
{
    if (walk->containers != SAMPLE_SIZE)
        return false;
    FOR_EACH (const Group, group, walk->groups)
        if (group->target_count >= FEWEST_TARGETS_OF_A_LIST && group->count == SAMPLE_SIZE)
            return true;
    return false;
}

static bool read_containers(Walk *walk, FatbinReach reach)
{
    enum { ALIGNMENT = 8 };
    uint64_t end = walk->section.size;
    for (uint64_t at = 0; at < end && end - at >= sizeof(ContainerHeader);) {
        ContainerHeader header;
        if (!read_header(walk, &header, sizeof header, at, end))
            return false;
        /* Linkers pad between containers. */
        if (header.magic == 0 && header.version == 0) {
            at += ALIGNMENT;
            continue;
        }
        at += sizeof header;
        if (header.magic != CONTAINER_MAGIC || header.version != 1 ||
            header.header_size != sizeof header || header.size > end - at ||
            !read_container(walk, at, at + header.size))
            return false;
        if (reach == FATBIN_UNTIL_CLEAR && shows_list_of_build(walk))
            break;
        at += (header.size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    return true;
}

static KernelGroup described(const Group *group)
{
    static const char *const suffixes[1 << SUFFIX_BITS] = {"", "a", "f", ""};
    KernelGroup text = {.count = group->count, .ptx_version = ""};
    for (size_t i = 0; i < group->target_count; i++) {
        unsigned target = group->targets[i];
        strlist_add(&text.targets, str_format("%s_%u%s", target & PTX_BIT ? "compute" : "sm",
                                              (target & ~(unsigned)PTX_BIT) >> SUFFIX_BITS,
                                              suffixes[target % COUNT_OF(suffixes)]));
    }
    if (group->ptx_version)
        text.ptx_version =
            str_format("%u.%u", group->ptx_version >> 16, group->ptx_version & UINT16_MAX);
    return text;
}

static int largest_first(const void *a, const void *b)
{
    const Group *left = a, *right = b;
    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return memcmp(left->targets, right->targets, sizeof left->targets);
}

bool fatbin_read(Section section, FatbinReach reach, KernelGroups *groups)
{
    Walk walk = {.section = section};
    *groups = (KernelGroups){0};
    if (section.size > INT64_MAX / 2 || section.offset > INT64_MAX / 2 ||
        !read_containers(&walk, reach))
        return false;
    if (walk.groups.count > 1)
        qsort(walk.groups.items, walk.groups.count, sizeof(Group), largest_first);
    FOR_EACH (const Group, group, walk.groups) {
        KernelGroup text = described(group);
        *LIST_ADD(*groups) = text;
    }
    return true;
}

bool fatbin_read_of_file(Section section, unsigned long long file_size, FatbinReach reach,
                         KernelGroups *groups)
{
    enum { LEAST_SHARE = 2000 };
    bool is_read = fatbin_read(section, reach, groups);
    /* cuFFT keeps its kernels elsewhere, and has one stray container in this section. */
    if (groups->count == 1 && groups->items[0].count == 1 && section.size < file_size / LEAST_SHARE)
        *groups = (KernelGroups){0};
    return is_read;
}
