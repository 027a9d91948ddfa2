#include "shared/probe/packages.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/facts/known_packages.h"
#include "shared/os/files.h"

#include <string.h>

Packages conda_packages(const char *root)
{
    Packages packages = {0};
    StrList names = {0};
    os_list_folder(path_join(root, "conda-meta"), &names);
    FOR_EACH (const char *, file, names) {
        /* NAME-VERSION-BUILD.json, where only the name can hold a dash. */
        const char *build = str_ends(*file, ".json") ? strrchr(*file, '-') : NULL;
        char *name = build ? str_between(*file, build) : NULL;
        char *version = name ? strrchr(name, '-') : NULL;
        if (!version)
            continue;
        *version = 0;
        *LIST_ADD(packages) = (Package){
            .name = str_replace(name, "_", "-"), .version = version + 1, .from_conda = true};
    }
    return packages;
}

static bool is_of_interest(const char *name)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (package_belongs_to(name, descriptor) ||
            texts_have(descriptor->essential_packages, name) ||
            texts_have(descriptor->other_packages, name))
            return true;
    FOR_ROWS (OpenedLibrary, row, opened_libraries)
        if (str_eq(row->package, name))
            return true;
    return str_starts(name, "nvidia-") || known_package_of(name);
}

static StrList requirements_in(const char *metadata)
{
    enum { HEADERS_SIZE = 32000 };
    StrList kept = {0};
    const char *text = file_start(metadata, HEADERS_SIZE);
    StrList lines = str_lines(text);
    /* The description follows the first empty line, but a licence can hold lines of spaces. */
    for (size_t i = 0; i < lines.count && *lines.items[i]; i++) {
        const char *requirement = str_after(lines.items[i], "Requires-Dist:");
        if (requirement && is_of_interest(requirement_parse(requirement).name))
            strlist_add(&kept, str_trim(requirement));
    }
    return kept;
}

static bool is_from_conda(Packages conda, const Package *package)
{
    const GpuPackage *descriptor = descriptor_named(package->name);
    const Package *record =
        package_find(conda, str_or(descriptor ? descriptor->conda_name : NULL, package->name));
    return record && version_compare(record->version, package->version) == 0;
}

static void read_record(const char *site, const char *entry, Packages conda, Packages *packages)
{
    const char *name = package_name_normalised(str_until(entry, "-"));
    const char *rest = str_behind(mem_copy(entry, strlen(entry) - strlen("-info")), "-");
    if (!is_of_interest(name) || !version_is_valid(rest))
        return;
    /* What follows the version is ".dist", ".egg" or "-py3.11.egg". */
    const char *version = str_until(str_between(rest, strrchr(rest, '.')), "-");
    Package *package = LIST_ADD(*packages);
    *package = (Package){.name = name, .version = version, .site = site};
    package->from_conda = is_from_conda(conda, package);
    if (descriptor_of_package(name))
        package->requirements = requirements_in(path_join(path_join(site, entry), "METADATA"));
}

/* pip renames what it is about to remove, as "torch" to "~orch". */
static bool is_leftover(const char *entry)
{
    if (*entry != '~')
        return false;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (descriptor->leftover_sign && str_contains(entry, descriptor->leftover_sign))
            return true;
    return false;
}

void site_read(const char *site, Packages conda, Packages *packages, StrList *leftovers)
{
    StrList entries = folder_names(site);
    FOR_EACH (const char *, entry, entries) {
        if (is_leftover(*entry))
            strlist_add(leftovers, path_join(site, *entry));
        else if (str_ends(*entry, ".dist-info") || str_ends(*entry, ".egg-info"))
            read_record(site, *entry, conda, packages);
    }
}
