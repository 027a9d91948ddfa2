/* cuDNN and NCCL. */
#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/package_advice.h"
#include "shared/compat/toolkit.h"

typedef struct {
    const char *title, *name;
    const AddOns *all;
} Product;

static const char *version_of(const AddOn *add_on)
{
    bool header_tells_more = version_is_of(add_on->header_version, add_on->library_version) ||
                             str_empty(add_on->library);
    return str_or(header_tells_more ? add_on->header_version : add_on->library_version,
                  TR("of an unknown version"));
}

static bool is_of_system(const AddOn *add_on)
{
    return str_eq(add_on->root, "/usr") || str_eq(add_on->root, "/usr/local");
}

/* An environment is not expected to hold what the system's toolkit has. */
static bool is_of_environment(const Toolkit *toolkit)
{
    return toolkit->layout == LAYOUT_CONDA || toolkit->layout == LAYOUT_WHEELS;
}

/* The one that a build with the toolkit in use would find, else the environment's, else any. */
static const AddOn *main_one(const AddOns *all, const Toolkit *used)
{
    const AddOn *best = NULL;
    int best_rank = 0;
    FOR_EACH (const AddOn, add_on, all->found) {
        int rank = 1 + add_on->in_environment + 2 * is_of_system(add_on) +
                   4 * (used && str_eq(add_on->root, used->root));
        if (rank > best_rank) {
            best = add_on;
            best_rank = rank;
        }
    }
    return best;
}

static void advise_reinstall(Finding *finding, const Product *product, const AddOn *add_on)
{
    if (str_empty(add_on->package))
        advise(finding,
               TR("Remove every file of %s from %s, then copy in one release whole, with cp -P."),
               product->title, add_on->root);
    else
        advise(finding, TR("Reinstall %s, with its package of headers in the same version."),
               add_on->package);
}

static void judge_wholeness(Finding *finding, const Product *product, const AddOn *add_on)
{
    const char *problem = NULL;
    Status status = STATUS_WARN;
    if (str_empty(add_on->library)) {
        problem =
            str_format(TR("%s is there, but %s's library is not."), add_on->header, product->title);
    } else if (add_on->missing_parts.count > 0) {
        problem = str_format(TR("%s lacks its companions %s."), add_on->library,
                             str_join(add_on->missing_parts, ", "));
    } else if (add_on->odd_parts.count > 0) {
        problem = str_format(TR("%s is version %s, but is mixed with %s."), add_on->library,
                             add_on->library_version, str_join(add_on->odd_parts, ", "));
        status = STATUS_FAIL;
    } else if (!str_empty(add_on->header) && str_empty(add_on->header_version)) {
        problem = str_format(TR("%s tells no version; the header that does was not copied."),
                             add_on->header);
    } else if (!str_empty(add_on->header_version) && !str_empty(add_on->library_version) &&
               !version_is_of(add_on->header_version, add_on->library_version) &&
               !version_is_of(add_on->library_version, add_on->header_version)) {
        problem =
            str_format(TR("%s's header is version %s, but its library %s is %s."), product->title,
                       add_on->header_version, add_on->library, add_on->library_version);
    }
    if (problem && flag(finding, status, problem))
        advise_reinstall(finding, product, add_on);
}

static void judge_reach(const Subject *subject, Finding *finding, const Product *product,
                        const AddOn *add_on)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const Toolkit *used = toolkit_in_use(toolkits);
    const Toolkit *holder = toolkit_at(toolkits, add_on->root);
    const Library *library = library_find(
        subject->distro->loader.libraries,
        str_format("lib%s.so.%lld", product->name, version_part(version_of(add_on), 0)));
    const LibraryFile *winner = library_winner(library);
    if (add_on->in_environment)
        return;
    if (used && holder && holder != used && !is_of_system(add_on) && !is_of_environment(used) &&
        warn(finding, TR("%s is only in %s, but the toolkit in use is %s."), product->title,
             toolkit_text(holder), toolkit_text(used))) {
        advise(finding,
               TR("Install it into the toolkit in use, or switch to the one that has it."));
        propose_toolkit(subject, finding, holder);
    }
    if (!winner && subject->distro->shell.known)
        note(finding, "%s",
             TR("It is not on the loader's path, so a program needs an RPATH or LD_LIBRARY_PATH "
                "for it."));
    else if (winner && version_length(winner->version) > 1 &&
             version_compare(version_major_minor(winner->version),
                             version_major_minor(version_of(add_on))) < 0 &&
             warn(finding, TR("Builds get %s %s, but programs load the older %s from %s."),
                  product->title, version_of(add_on), winner->version, library_file_text(winner)))
        advise_to_unshadow(finding, winner);
    note_resolution(finding, library);
}

/* Returns the installation that was judged, or NULL. */
static const AddOn *judge(const Subject *subject, Finding *finding, const Product *product)
{
    const AddOn *add_on = main_one(product->all, toolkit_in_use(&subject->distro->toolkits));
    if (!add_on && !str_empty(product->all->repository)) {
        warn(finding, TR("%s holds only a repository; %s itself is not installed."),
             product->all->repository, product->title);
        advise(finding, "%s", TR("Install the library and its headers from it. This lists them:"));
        advise_command(finding, IN_DISTRO, "sudo apt-get update && apt-cache search lib%s",
                       product->name);
    } else if (!add_on && product->all->searched) {
        skip(finding, TR("%s is not installed."), product->title);
    }
    if (!add_on)
        return NULL;
    pass(finding,
         str_empty(add_on->header) ? TR("%s %s in %s, without headers.") : TR("%s %s in %s."),
         product->title, version_of(add_on), add_on->root);
    judge_wholeness(finding, product, add_on);
    if (!str_empty(add_on->library))
        judge_reach(subject, finding, product, add_on);
    FOR_EACH (const AddOn, other, product->all->found)
        if (other != add_on)
            note(finding, TR("There is also %s %s in %s."), product->title, version_of(other),
                 other->root);
    return add_on;
}

static void judge_cudnn_fit(const Subject *subject, Finding *finding, const AddOn *cudnn)
{
    const char *version = version_of(cudnn);
    const CudnnRange *range = version_length(version) > 1 ? cudnn_range(version) : NULL;
    const Toolkit *holder = toolkit_at(&subject->distro->toolkits, cudnn->root);
    const Toolkit *used = holder ? holder : toolkit_in_use(&subject->distro->toolkits);
    bool goes_with_it = used && !cudnn->in_environment && !is_of_environment(used);
    const char *cuda = goes_with_it && cuda_release(used->version) ? used->version : NULL;
    int sm = subject_constraints(subject).oldest_sm;
    const char *problem = NULL;
    if (cuda && !str_empty(cudnn->cuda_major) && !version_is_of(cuda, cudnn->cuda_major))
        problem =
            str_format(TR("This cuDNN %s is built for CUDA %s, but the toolkit in use is %s."),
                       version, cudnn->cuda_major, cuda);
    else if (cuda && range && !version_is_between(cuda, range->first_cuda, range->last_cuda))
        problem = str_format(TR("cuDNN %s has no build for CUDA %s."), version, cuda);
    else if (range && sm > 0 && sm < range->lowest_sm && sm < FIRST_VOLTA_SM)
        problem = str_format(TR("cuDNN %s has dropped compute capability %s."), version,
                             capability_of(sm));
    if (problem && flag(finding, STATUS_WARN, problem))
        advise(finding, TR("Install cuDNN %s, built for CUDA %s."),
               str_or(newest_cudnn_for(str_or(cuda, USUAL_CUDA), sm), version),
               str_or(cuda, USUAL_CUDA));
}

static void judge_other_users(const Subject *subject, Finding *finding)
{
    FOR_EACH (const PackageNeed, need, subject->distro->python.needs) {
        if (!str_starts(need->library.name, "libcudnn") || library_winner(&need->library) ||
            !str_empty(need->library.bundled.path) || subject->distro->python.activation_unclear ||
            !warn(finding, TR("%s needs cuDNN 8 (%s), which it does not find."), need->package,
                  need->library.name))
            continue;
        advise(finding, "%s",
               TR("Update it to a release for cuDNN 9. Linking the one name to the other does not "
                  "work."));
        Recipe recipe = recipe_of_requirements(STRLIST(str_until(need->package, " ")));
        recipe.pip_installs.items[0].upgrades = true;
        propose_packages(subject, finding, recipe);
    }
}

void check_cudnn_installed(const Subject *subject, Finding *finding)
{
    const AddOn *cudnn =
        judge(subject, finding, &(Product){"cuDNN", "cudnn", &subject->distro->toolkits.cudnn});
    if (cudnn)
        judge_cudnn_fit(subject, finding, cudnn);
    judge_other_users(subject, finding);
}

void check_nccl_installed(const Subject *subject, Finding *finding)
{
    const AddOn *nccl =
        judge(subject, finding, &(Product){"NCCL", "nccl", &subject->distro->toolkits.nccl});
    if (nccl && subject->distro->platform != PLATFORM_LINUX &&
        version_length(version_of(nccl)) > 1 &&
        version_compare(version_of(nccl), FIRST_NCCL_FOR_WSL) < 0 &&
        warn(finding, TR("WSL needs NCCL " FIRST_NCCL_FOR_WSL " or later, and this is %s."),
             version_of(nccl)))
        advise(finding, "%s", TR("Update NCCL. It matters only with several GPUs."));
}
