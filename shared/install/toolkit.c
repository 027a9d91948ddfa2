/* Plans `install cuda cudnn nccl`. */
#include "shared/install/toolkit_install.h"

#include "shared/base/version.h"
#include "shared/checks/software/toolkit_need.h"
#include "shared/compat/archives.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "shared/tree/tree.h"

static const OwnFile *own_file_for(const ToolkitInstall *install, const char *name)
{
    FOR_EACH (const OwnFile, file, install->own_files)
        if (str_eq(file->archive.name, name))
            return file;
    return NULL;
}

static Error take_own_files(ToolkitInstall *install)
{
    Wishes *wishes = &install->request->wishes;
    const char *fallback = wishes->cuda.is_wanted ? "cuda" : NULL;
    if (wishes->cudnn.is_wanted != wishes->nccl.is_wanted &&
        (!fallback || install->request->own_files.count == 1))
        fallback = wishes->cudnn.is_wanted ? "cudnn" : "nccl";
    FOR_EACH (const char *, path, install->request->own_files) {
        OwnFile file;
        Error error = error_refused(own_file_identify(*path, fallback, &file));
        if (error)
            return error;
        Wish *wish = str_eq(file.archive.name, "nccl") ? &wishes->nccl : &wishes->cudnn;
        wish = str_eq(file.archive.name, RUNFILE_PART) ? &wishes->cuda : wish;
        if (own_file_for(install, file.archive.name))
            return error_refused(str_format(TR("Two files hold %s."), file.archive.name));
        if (wish->version && file.archive.version &&
            !version_is_of(file.archive.version, wish->version))
            return error_refused(str_format(TR("%s holds version %s, not %s."), *path,
                                            file.archive.version, wish->version));
        file.archive.version = str_or(file.archive.version, wish->version);
        if (wish == &wishes->cuda && version_length(file.archive.version) < 2)
            return error_refused(TR("Name the runfile's version too, as in cuda=10.1."));
        *wish = (Wish){.is_wanted = true, .version = file.archive.version};
        *LIST_ADD(install->own_files) = file;
    }
    return NULL;
}

/* A toolkit that lies in one folder, and so can be added to. */
static const Toolkit *toolkit_to_add_to(const InstallRequest *request)
{
    const Toolkit *used = toolkit_in_use(&request->distro->toolkits);
    return used && !str_empty(used->version) && toolkit_is_one_folder(used) ? used : NULL;
}

static void match_environment(InstallRequest *request)
{
    const char *reason =
        wishes_match_environment(&request->wishes, request->distro, &request->constraints);
    if (reason)
        strlist_add(&request->notes, reason);
}

static void choose_base(ToolkitInstall *install)
{
    InstallRequest *request = install->request;
    Wishes *wishes = &request->wishes;
    const Toolkit *used = toolkit_in_use(&request->distro->toolkits);
    if (wishes->cuda.is_wanted) {
        match_environment(request);
    } else if (request->prefix && record_exists(request->prefix) &&
               *toolkit_version(request->prefix)) {
        wishes->cuda.version = toolkit_version(request->prefix);
    } else if ((install->base = toolkit_to_add_to(request))) {
        wishes->cuda.version = install->base->version;
    } else {
        strlist_add(
            &request->notes,
            used ? TR("The toolkit in use is not in a folder of its own, so CUDA is installed too.")
                 : TR("There is no toolkit yet, so CUDA is installed too."));
        wishes->cuda = (Wish){.is_wanted = true,
                              .version = used && cuda_release(used->version) &&
                                                 !cuda_release(used->version)->runfile
                                             ? used->version
                                             : NULL};
        match_environment(request);
    }
}

static const char *reason_for_choice(const char *cuda, const char *driver_cuda)
{
    if (str_empty(driver_cuda))
        return str_format(TR("CUDA %s is the newest that wslcuda knows. The driver could not be "
                             "asked, so it may be too new."),
                          cuda);
    if (toolkit_fit(cuda, driver_cuda) != FIT_FULL)
        return str_format(TR("CUDA %s runs on this CUDA %s driver if programs are compiled for "
                             "this very GPU, as with nvcc -arch=native."),
                          cuda, driver_cuda);
    if (version_compare(driver_cuda, newest_cuda_release()->cuda) > 0 &&
        str_eq(cuda, newest_cuda_release()->cuda))
        return str_format(TR("CUDA %s is the newest that wslcuda knows. To look up a newer one, "
                             "name it, as in cuda=%s."),
                          cuda, driver_cuda);
    return str_format(TR("CUDA %s is the newest that this driver and GPU can use."), cuda);
}

static Error lack_of_archives(const CudaRelease *release)
{
    if (side_is_windows)
        return str_format(TR("NVIDIA has no zips of CUDA %s. Its installer, which needs an "
                             "administrator, is at " CUDA_ARCHIVE_PAGE
                             ". TensorFlow needs neither: wslcuda install tensorflow --os windows"),
                          release->cuda);
    return str_format(TR("NVIDIA has no archives of CUDA %s. Download %s from " CUDA_ARCHIVE_PAGE
                         ", and add --from with that file."),
                      release->cuda, release->runfile);
}

static Error choose_versions(ToolkitInstall *install, VersionPlan *plan)
{
    InstallRequest *request = install->request;
    choose_base(install);
    bool is_free = !request->wishes.cuda.version;
    /* An installed toolkit is a given, whatever the driver makes of it. */
    Constraints constraints = request->wishes.cuda.is_wanted
                                  ? request->constraints
                                  : (Constraints){.system = request->constraints.system};
    if (!request->wishes.cuda.is_wanted &&
        cuda_serves_gpus(&request->constraints, request->wishes.cuda.version))
        constraints.oldest_sm = constraints.newest_sm = request->constraints.oldest_sm;
    Error error = plan_solve(&request->wishes, &constraints, plan);
    if (error)
        return error;
    install->cuda = version_major_minor(plan->cuda);
    if (is_free)
        strlist_add(&request->notes, reason_for_choice(install->cuda, constraints.driver_cuda));
    FOR_EACH (const char *, caveat, plan->caveats)
        strlist_add(&request->notes, *caveat);
    const CudaRelease *release = cuda_release(install->cuda);
    if (request->wishes.cuda.is_wanted && release && release->runfile &&
        !own_file_for(install, RUNFILE_PART))
        return error_refused(lack_of_archives(release));
    FOR_EACH (const OwnFile, file, install->own_files)
        if (file->cuda &&
            (version_part(file->cuda, 0) != version_part(install->cuda, 0) ||
             (version_compare(install->cuda, FIRST_CUDA_WITH_MINOR_COMPATIBILITY) < 0 &&
              !version_is_of(install->cuda, file->cuda))))
            return error_refused(str_format(TR("%s is built for CUDA %s, and the toolkit is %s."),
                                            file->archive.file, file->cuda, install->cuda));
    return NULL;
}

static Error choose_prefix(ToolkitInstall *install)
{
    const InstallRequest *request = install->request;
    install->prefix = side_usual_prefix(install);
    if (request->prefix)
        install->prefix = request->prefix;
    else if (install->base && record_exists(install->base->root) && !request->for_system &&
             !os_needs_root(install->base->root))
        install->prefix = install->base->root;
    Error error = side_refuse_prefix(install->prefix);
    if (error)
        return error_refused(error);
    if (!record_exists(install->prefix) && !folder_is_free(install->prefix))
        return error_refused(str_format(
            side_is_windows
                ? TR("%s is not empty, and wslcuda did not make it. Name another folder with "
                     "--prefix.")
                : TR("%s is not empty, and wslcuda did not make it. Leave out --system, or "
                     "name another folder with --prefix."),
            install->prefix));
    if (os_needs_root(install->prefix) && !request->for_system)
        return error_refused(
            str_format(TR("You cannot write to %s. Add --system to use sudo, or name another "
                          "folder with --prefix."),
                       install->prefix));
    const char *held = toolkit_version(install->prefix);
    if (*held && !str_eq(held, install->cuda))
        return error_refused(
            str_format(TR("%s holds CUDA %s. Each version needs a folder of its own."),
                       install->prefix, held));
    return error_refused(record_read(install->prefix, &install->record));
}

static bool is_in_place(const ToolkitInstall *install, const Archive *archive)
{
    const RecordedPart *part = record_find(&install->record, archive->name);
    if (!part || str_empty(archive->version) || !str_eq(part->version, archive->version))
        return false;
    FOR_EACH (const RecordedFile, file, part->files)
        if (record_condition(install->prefix, file) == FILE_GONE)
            return false;
    return true;
}

static Error resolve(Source *source, const Order *order, const char **label, Archives *found)
{
    if (str_eq(order->product, "nccl"))
        return side_linux_extras->resolve_nccl(source, order, label, found);
    Error error = source_resolve(source, order, label, found);
    if (!error && str_eq(order->product, "cuda") &&
        (found->count < 2 || !str_eq(found->items[0].name, "cuda_nvcc")))
        return str_format(TR("The manifest of CUDA %s lacks the compiler for %s x86_64."), *label,
                          side_is_windows ? "Windows" : "Linux");
    return error;
}

static Error add_product(ToolkitInstall *install, const char *title, Order order)
{
    bool is_cuda = str_eq(order.product, "cuda");
    const OwnFile *own = own_file_for(install, is_cuda ? RUNFILE_PART : order.product);
    Archives found = {0};
    const char *label = own ? str_or(own->archive.version, "") : NULL;
    Error error = own ? NULL : resolve(&install->request->source, &order, &label, &found);
    if (own)
        *LIST_ADD(found) = own->archive;
    if (error && install->request->is_dry_run) {
        install->lacks_manifest = true;
        install->brings_compiler |= is_cuda;
        strlist_add(
            &install->lines,
            str_format(TR("%s %s. Its archives and their size could not be looked up, "
                          "since a preview uses no network."),
                       title,
                       str_or(order.newest, str_or(order.version, TR("in its newest release")))));
        return NULL;
    }
    if (error)
        return error;
    StrList names = {0};
    FOR_EACH (Archive, archive, found) {
        if (is_in_place(install, archive))
            continue;
        archive->is_optional = !is_cuda;
        install->brings_compiler |= is_cuda && archive == found.items;
        *LIST_ADD(install->archives) = *archive;
        if (archive->stays_packed)
            strlist_add(&names, TR("its wheel, whose size is not counted below"));
        else
            strlist_add(&names, own ? archive->file : archive->name);
    }
    if (names.count > 0)
        strlist_add(&install->lines, str_format("%s %s: %s", title, label, str_join(names, " ")));
    return NULL;
}

/* It is an error only if nothing else was asked for. */
static Error add_add_on(ToolkitInstall *install, const char *title, Order order)
{
    InstallRequest *request = install->request;
    const Wishes *wishes = &request->wishes;
    Error error = add_product(install, title, order);
    if (!error)
        return NULL;
    leave_out_add_on(request, order.product, error);
    if (wishes->cuda.is_wanted || wishes->cudnn.is_wanted || wishes->nccl.is_wanted)
        return NULL;
    return request->left_out.count > 1 ? str_join(request->left_out, " ") : error;
}

static Error gather_archives(ToolkitInstall *install, const VersionPlan *plan)
{
    const InstallRequest *request = install->request;
    const Wishes *wishes = &request->wishes;
    const char *cudnn = wishes->cudnn.version;
    Error error = NULL;
    if (wishes->cuda.is_wanted)
        error = add_product(
            install, "CUDA",
            (Order){"cuda",
                    version_length(wishes->cuda.version) > 2 ? wishes->cuda.version : install->cuda,
                    NULL, install->cuda, toolkit_components(request->is_minimal)});
    if (!error && wishes->cudnn.is_wanted)
        error = add_add_on(install, "cuDNN",
                           (Order){"cudnn", cudnn, version_length(cudnn) > 1 ? NULL : plan->cudnn,
                                   install->cuda, STRLIST("cudnn")});
    if (!error && wishes->nccl.is_wanted)
        error = add_add_on(
            install, "NCCL",
            (Order){"nccl", wishes->nccl.version, NULL, install->cuda, STRLIST("nccl", "libnccl")});
    return error;
}

Selection selection_of(const InstallRequest *request)
{
    return (Selection){.distro = request->distro,
                       .environment =
                           request->environment ? &request->distro->python.environment : NULL,
                       .root = request->toolkit,
                       .cuda = request->cuda,
                       .is_add_on = !request->wishes.cuda.is_wanted &&
                                    !file_exists(path_join(request->toolkit, target_nvcc()))};
}

Error install_toolkit(InstallRequest *request, Steps *steps)
{
    ToolkitInstall *install = mem_alloc(sizeof *install);
    install->request = request;
    VersionPlan plan;
    Error error = take_own_files(install);
    if (!error)
        error = choose_versions(install, &plan);
    if (error)
        return error;
    if ((error = choose_prefix(install)))
        return error;
    request->toolkit = install->prefix;
    error = gather_archives(install, &plan);
    if (!error)
        error = add_toolkit_step(install, steps);
    request->cuda = install->cuda;
    Selection selection = selection_of(request);
    if (!error && !request->leaves_selection)
        error = side_plan_selection(&selection, steps, &request->notes);
    return error;
}
