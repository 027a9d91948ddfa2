/* Finds the packages that have a descriptor, and the pins among GPU packages that do not hold. */
#include "shared/software/package_records.h"

#include "shared/base/index.h"
#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/statements.h"
#include "shared/python/environment.h"
#include "shared/scan/own_side.h"

#include <string.h>

typedef struct {
    Distributions all;
    Index current; /* By name: the one that Python imports. */
    StrList variables;
    const Environment *environment;
} Site;

Package record_of_distribution(const Distribution *distribution)
{
    return (Package){.name = distribution->name,
                     .version = distribution->version,
                     .site = distribution->site,
                     .from_conda = distribution->from_conda};
}

bool distribution_is_for_gpu(const Distribution *distribution)
{
    const char *name = distribution->name;
    return distribution->has_gpu_code || str_starts(name, "nvidia-") ||
           str_contains(name, "-gpu") || descriptor_of_package(name) || known_package_of(name);
}

static const Distribution *current_named(const Site *site, const char *name)
{
    size_t position = index_find(&site->current, name);
    return position == INDEX_NONE ? NULL : &site->all.items[position];
}

/* Of two records in one site, the older is taken to be left over. */
static void index_current(Site *site)
{
    FOR_EACH (const Distribution, each, site->all) {
        const Distribution *earlier = current_named(site, each->name);
        if (!earlier || (str_eq(earlier->site, each->site) &&
                         version_compare(each->version, earlier->version) > 0))
            index_put(&site->current, each->name, (size_t)(each - site->all.items));
    }
}

static bool is_current(const Site *site, const Distribution *distribution)
{
    return current_named(site, distribution->name) == distribution;
}

/* Higher for a distribution that stands better for the descriptor; 0 for none of its own. */
static int standing_of(const KnownPackage *known, const Distribution *distribution)
{
    if (patterns_match(known->distributions, distribution->name))
        return 3;
    if (patterns_match(known->parts, distribution->name))
        return folder_exists(path_join(distribution->site, known->module)) ? 2 : 0;
    return str_eq(distribution->name, known->cpu_distribution) ||
           str_eq(distribution->name, known->host_distribution);
}

static void read_cuda_binaries(const KnownPackage *known, DescribedPackage *package)
{
    const char *folder = path_parent(known->per_cuda_binary);
    StrList names = folder_names(path_join(package->record.site, folder));
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(folder, *name);
        if (pattern_matches(known->per_cuda_binary, path))
            strlist_add(&package->cuda_binaries, path);
        if (is_library_name(*name))
            package->for_cuda = seen_if(package->cuda_binaries.count > 0);
    }
}

/* conda keeps the libraries in a package of their own. */
static Seen conda_has_gpu_build(const Site *site, const KnownPackage *known)
{
    const char *folder = path_join(site->environment->root, python_layout.conda_libraries);
    const char *library = path_join(folder, path_name(known->binaries.items[0]));
    FOR_EACH (const Distribution, each, site->all)
        if (each->has_gpu_code && strlist_has(each->files, library))
            return SEEN_YES;
    if (file_exists(path_join(folder, path_name(known->gpu_build_sign))))
        return SEEN_YES;
    return file_exists(library) ? SEEN_NO : SEEN_UNKNOWN;
}

/* Old releases have no such file, and CUDA in their other libraries. */
static Seen has_gpu_build(const Site *site, const KnownPackage *known, const Distribution *found)
{
    if (known->folder_variable && !str_empty(variable_in(site->variables, known->folder_variable)))
        return SEEN_UNKNOWN;
    if (found->has_gpu_code || file_exists(path_join(found->site, known->gpu_build_sign)))
        return SEEN_YES;
    if (found->from_conda && known->binaries.count > 0)
        return conda_has_gpu_build(site, known);
    return found->files.count > 0 ? SEEN_NO : SEEN_UNKNOWN;
}

static DescribedPackage describe(const Site *site, const KnownPackage *known,
                                 const Distribution *found)
{
    known = known_package_in(known, found->site);
    DescribedPackage package = {.descriptor = known->name, .record = record_of_distribution(found)};
    statements_read(&package);
    if (str_eq(found->name, known->cpu_distribution))
        package.for_cuda = SEEN_NO;
    else if (known->per_cuda_binary)
        read_cuda_binaries(known, &package);
    else if (known->gpu_build_sign)
        package.for_cuda = has_gpu_build(site, known, found);
    return package;
}

static void find_described(const Site *site, PackageRecords *records)
{
    FOR_ROWS (KnownPackage, known, known_packages) {
        const Distribution *best = NULL;
        int best_standing = 0;
        FOR_EACH (const Distribution, each, site->all) {
            int standing = standing_of(known, each);
            if (standing > best_standing && is_current(site, each)) {
                best = each;
                best_standing = standing;
            }
        }
        if (best)
            *LIST_ADD(records->described) = describe(site, known, best);
    }
}

/* A newer wheel of NVIDIA's serves too, and conda has pins of its own. */
static bool is_unmet(const Site *site, const Distribution *owner, Requirement pin,
                     const Distribution *found)
{
    if (version_satisfies(found->version, pin.specifier) ||
        (owner->from_conda && found->from_conda) || !distribution_is_for_gpu(found) ||
        !marker_holds(pin.marker, site->environment->python_version))
        return false;
    const char *bound = pin.specifier + strspn(pin.specifier, "=~");
    return !str_starts(found->name, "nvidia-") || !version_is_valid(bound) ||
           version_compare(found->version, bound) < 0;
}

/* Most requirements name no GPU package, and are not worth parsing. */
static const Distribution *required_by_line(const Site *site, const char *line)
{
    return current_named(site, package_name_normalised(str_until(line, " \t[(<>=!~@;")));
}

static void read_requirements(const Site *site, const Distribution *owner, PackageRecords *records)
{
    /* The frameworks' own checks judge their pins. */
    bool pins_count = !descriptor_of_package(owner->name) && distribution_is_for_gpu(owner) &&
                      !str_starts(owner->name, "nvidia-");
    FOR_EACH (const char *, line, owner->requirements) {
        const Distribution *found = required_by_line(site, *line);
        if (!found || found == owner)
            continue;
        FOR_EACH (DescribedPackage, package, records->described)
            if (str_eq(package->record.name, found->name))
                strlist_add_once(&package->required_by, owner->name);
        if (pins_count && is_unmet(site, owner, requirement_parse(*line), found))
            *LIST_ADD(records->unmet_pins) =
                (UnmetPin){record_of_distribution(owner), record_of_distribution(found),
                           requirement_parse(*line).specifier};
    }
}

/* Takes NAME or NAME=value, or NULL. */
static void keep_variable(const Site *site, const char *setting, PackageRecords *records)
{
    const char *name = str_until(setting, "=");
    const char *value = *name ? variable_in(site->variables, name) : NULL;
    if (!str_empty(value))
        strlist_add_once(&records->variables, str_format("%s=%s", name, value));
}

static void keep_variables(const Site *site, const KnownPackage *known, PackageRecords *records)
{
    keep_variable(site, known->per_cuda_variable, records);
    FOR_ROWS (RunTimeTool, tool, known->compiles) {
        keep_variable(site, tool->unless_variable, records);
        keep_variable(site, tool->takes_any_with, records);
    }
    FOR_ROWS (NeededSetting, setting, known->settings) {
        keep_variable(site, setting->variable, records);
        keep_variable(site, setting->alternative, records);
    }
}

PackageRecords probe_package_records(Distributions distributions, const Environment *environment,
                                     StrList variables)
{
    Site site = {.all = distributions, .variables = variables, .environment = environment};
    PackageRecords records = {0};
    index_current(&site);
    find_described(&site, &records);
    FOR_EACH (const Distribution, owner, distributions)
        if (is_current(&site, owner) && (records.described.count > 0 || owner->has_gpu_code))
            read_requirements(&site, owner, &records);
    FOR_EACH (const DescribedPackage, package, records.described)
        keep_variables(&site, described_known(package), &records);
    find_twins(distributions, &records);
    return records;
}
