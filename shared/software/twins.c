/* Finds GPU packages that install the same files, and whose copies are there. */
#include "shared/software/package_records.h"

#include "shared/base/index.h"
#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/probe/statements.h"

#include <string.h>

typedef struct {
    const Distribution *first, *second;
    StrList files;
} Pair;

typedef LIST(Pair) Pairs;

/* conda-forge gives one package several records on purpose. The frameworks' own checks judge
 * theirs. */
static bool can_be_twins(const Distribution *a, const Distribution *b)
{
    return !str_eq(a->name, b->name) && str_eq(a->site, b->site) &&
           !(a->from_conda && b->from_conda) && !descriptor_of_package(a->name) &&
           !descriptor_of_package(b->name);
}

static Pair *pair_of(Pairs *pairs, const Distribution *a, const Distribution *b)
{
    FOR_EACH (Pair, pair, *pairs)
        if ((pair->first == a && pair->second == b) || (pair->first == b && pair->second == a))
            return pair;
    Pair *pair = LIST_ADD(*pairs);
    *pair = (Pair){.first = a, .second = b};
    return pair;
}

static void pair_by_files(Distributions all, Pairs *pairs)
{
    Index owners = {0};
    FOR_EACH (const Distribution, each, all) {
        if (each->files.count == 0 || !distribution_is_for_gpu(each))
            continue;
        FOR_EACH (const char *, file, each->files)
            if (index_find(&owners, *file) == INDEX_NONE)
                index_put(&owners, *file, (size_t)(each - all.items));
    }
    FOR_EACH (const Distribution, each, all) {
        FOR_EACH (const char *, file, each->files) {
            size_t owner = index_find(&owners, *file);
            if (owner != INDEX_NONE && can_be_twins(&all.items[owner], each))
                strlist_add(&pair_of(pairs, &all.items[owner], each)->files, *file);
        }
    }
}

/* Builds for two CUDAs can share their Python files, and none of their libraries. */
static void pair_by_descriptor(Distributions all, const KnownPackage *known, Pairs *pairs)
{
    const Distribution *first = NULL;
    FOR_EACH (const Distribution, each, all) {
        if (!patterns_match(known->distributions, each->name) &&
            !str_eq(known->cpu_distribution, each->name))
            continue;
        if (!first)
            first = each;
        else if (can_be_twins(first, each))
            pair_of(pairs, first, each);
    }
}

static const char *record_file_of(const Distribution *distribution)
{
    enum { RECORD_LIMIT = 16 << 20 };
    const char *ending = str_format("-%s.dist-info", distribution->version);
    StrList entries = folder_names(distribution->site);
    Bytes content;
    FOR_EACH (const char *, entry, entries)
        if (str_ends(*entry, ending) &&
            str_eq(package_name_normalised(str_until(*entry, "-")), distribution->name) &&
            !file_read(str_format("%s/%s/RECORD", distribution->site, *entry), RECORD_LIMIT,
                       &content)
                 .code)
            return str_format("\n%s", content.data);
    return NULL;
}

/* A row of RECORD is the path, a digest and a size. */
static Seen has_own_copies(const Distribution *distribution, StrList files)
{
    const KnownPackage *known = known_package_of(distribution->name);
    const char *stated =
        known ? package_statement(known, distribution->site, "distribution") : NULL;
    if (stated)
        return seen_if(str_eq(package_name_normalised(stated), distribution->name));
    enum { FILES_TO_COMPARE = 20 };
    const char *record = record_file_of(distribution);
    Seen has = SEEN_UNKNOWN;
    for (size_t i = 0; i < files.count && i < FILES_TO_COMPARE; i++) {
        const char *row =
            str_until(str_behind(record, str_format("\n%s,", files.items[i])), "\r\n");
        long long size;
        if (!str_to_number(str_or(str_behind(row, ","), ""), &size))
            continue;
        if (size != file_size(path_join(distribution->site, files.items[i])))
            return SEEN_NO;
        has = SEEN_YES;
    }
    return has;
}

static void add_twin(Twins *twins, const Distribution *distribution, StrList files)
{
    if (package_find(twins->packages, distribution->name))
        return;
    *LIST_ADD(twins->packages) = record_of_distribution(distribution);
    Seen has = has_own_copies(distribution, files);
    if (has != SEEN_UNKNOWN)
        strlist_add(has == SEEN_YES ? &twins->intact : &twins->overwritten, distribution->name);
}

static Twins *group_of(PackageRecords *records, const Pair *pair)
{
    FOR_EACH (Twins, twins, records->twins)
        if (str_eq(twins->packages.items[0].site, pair->first->site) &&
            (package_find(twins->packages, pair->first->name) ||
             package_find(twins->packages, pair->second->name)))
            return twins;
    Twins *twins = LIST_ADD(records->twins);
    twins->file = pair->files.count > 0 ? pair->files.items[0] : NULL;
    return twins;
}

void find_twins(Distributions distributions, PackageRecords *records)
{
    Pairs pairs = {0};
    pair_by_files(distributions, &pairs);
    FOR_EACH (const DescribedPackage, package, records->described)
        pair_by_descriptor(distributions, described_known(package), &pairs);
    FOR_EACH (const Pair, pair, pairs) {
        Twins *twins = group_of(records, pair);
        add_twin(twins, pair->first, pair->files);
        add_twin(twins, pair->second, pair->files);
    }
}
