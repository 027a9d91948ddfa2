#include "shared/install/index_listing.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/download/fetch.h"
#include "shared/download/simple_index.h"
#include "shared/plan/choices.h"
#include "shared/side.h"

#include <string.h>

enum { MOST_BUILDS = 1000, MOST_CUDAS = 40 };

static ListedBuild *build_in(IndexListing *listing, const char *version, const char *cuda)
{
    FOR_EACH (ListedBuild, build, listing->builds)
        if (str_eq(build->version, version) && str_eq(build->cuda, cuda))
            return build;
    ListedBuild *slot = LIST_ADD(listing->builds);
    for (; slot > listing->builds.items; slot--) {
        int order = version_compare(slot[-1].version, version);
        if (order > 0 || (order == 0 && version_compare(slot[-1].cuda, cuda) > 0))
            break;
        *slot = slot[-1];
    }
    *slot = (ListedBuild){.version = version, .cuda = cuda};
    return slot;
}

static bool runs_here(const char *platform)
{
    if (str_eq(platform, "any.whl"))
        return true;
    return side_is_windows ? str_eq(platform, "win_amd64.whl")
                           : str_contains(platform, "linux") && str_contains(platform, "x86_64");
}

/* Takes what follows the distribution: 2.8.0+cu128-cp312-cp312-manylinux_2_28_x86_64.whl. */
static void add_file(IndexListing *listing, const char *cuda, const char *name)
{
    StrList parts = str_split(name, "-");
    if (parts.count < 4 || !str_ends(name, ".whl"))
        return;
    const char *version = str_until(parts.items[0], "+");
    const char *platform = parts.items[parts.count - 1];
    bool is_release = version_length(version) > 1 && !version[strspn(version, "0123456789.")];
    if (!is_release || !runs_here(platform))
        return;
    ListedBuild *build = build_in(listing, version_major_minor(version), cuda);
    const char *digits = str_after(parts.items[parts.count - 3], "cp");
    if (!version_is_valid(digits) || !str_starts(parts.items[parts.count - 2], "cp"))
        return;
    const char *python = str_format("%c.%lld", *digits, version_part(digits + 1, 0));
    if (!build->first_python || version_compare(python, build->first_python) < 0)
        build->first_python = python;
    if (version_compare(python, build->last_python) > 0)
        build->last_python = python;
}

void listing_add_page(IndexListing *listing, const char *distribution, const char *cuda,
                      const char *page)
{
    const char *start = str_format("%s-", str_replace(distribution, "-", "_"));
    IndexFiles files = simple_index_parse(page, listing->address);
    FOR_EACH (const IndexFile, file, files)
        if (str_starts(file->name, start) && listing->builds.count < MOST_BUILDS)
            add_file(listing, cuda, str_after(file->name, start));
}

/* Those of the table, and any later one that the index's own page names. */
static StrList cudas_to_ask(const Wish *wish, const char *top_page)
{
    const char *newest = wish->descriptor->builds->cuda;
    bool is_newer = release_is_beyond_tables(wish->descriptor, wish->version);
    StrList cudas = {0};
    FOR_ROWS (FrameworkBuild, build, wish->descriptor->builds)
        if (!is_newer || version_part(build->cuda, 0) + 1 >= version_part(newest, 0))
            strlist_add_once(&cudas, build->cuda);
    FOR_ROWS (CudaRelease, release, cuda_releases)
        if (is_newer && !top_page && version_part(release->cuda, 0) >= version_part(newest, 0))
            strlist_add_once(&cudas, release->cuda);
    for (const char *at = top_page; at && (at = strstr(at, "cu")) && cudas.count < MOST_CUDAS;
         at++) {
        const char *cuda = cuda_of_build_label(at);
        if (is_newer && version_part(cuda, 0) >= version_part(newest, 0) &&
            version_part(cuda, 0) <= version_part(newest_cuda_release()->cuda, 0) + 2)
            strlist_add_once(&cudas, cuda);
    }
    return cudas;
}

static Error ask(InstallRequest *request, const Wish *wish, const char *index)
{
    const Constraints *constraints = &request->constraints;
    const char *distribution = wish->descriptor->distributions.items[0];
    IndexListing listing = {.descriptor = wish->descriptor, .address = url_without_password(index)};
    Bytes page = {0};
    Error error = wish->version ? fetch_page(&request->source, index, &page) : NULL;
    StrList cudas = cudas_to_ask(wish, page.data);
    FOR_EACH (const char *, cuda, cudas) {
        if (error || !driver_runs(constraints, *cuda) || !cuda_serves_gpus(constraints, *cuda))
            continue;
        error = fetch_page(&request->source,
                           str_format("%s%s/%s/", index, build_label(*cuda), distribution), &page);
        if (!error && page.data)
            listing_add_page(&listing, distribution, *cuda, page.data);
    }
    if (error && wish->version)
        return error_reworded(error, str_format(TR("%s %s is newer than wslcuda's tables, and its "
                                                   "index could not be asked. %s"),
                                                wish->descriptor->title, wish->version, error));
    /* A mirror may be for pip alone, which has the user's password and certificates. */
    if (wish->version || (!error && listing.builds.count > 0))
        request->constraints.listing = listing;
    return NULL;
}

static bool is_installed_already(const Wish *wish, const InstallRequest *request)
{
    const Choice *working =
        working_choice(wish->descriptor, &request->wishes, &request->constraints);
    if (!working)
        return false;
    return wish->version ? version_is_of(working->version, wish->version)
                         : wish->reason != WISH_NAMED ||
                               release_is_beyond_tables(wish->descriptor, working->version);
}

Error ask_index_if_needed(InstallRequest *request)
{
    PackageSources sources = source_of_packages(&request->source);
    Wishes wishes = wishes_with_needs(&request->wishes);
    FOR_EACH (const Wish, wish, wishes.frameworks) {
        const char *own = wish->descriptor->index;
        if (!own || request->is_dry_run || sources.is_offline ||
            is_installed_already(wish, request))
            continue;
        const char *index = index_address(&sources, own);
        if (wish->version ? release_is_beyond_tables(wish->descriptor, wish->version)
                          : !str_eq(index, own))
            return ask(request, wish, index);
    }
    return NULL;
}
