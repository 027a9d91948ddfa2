/* Whether a package or a file reaches its libraries, the right ones, and their symbols. */
#include "shared/checks/software/loading.h"

#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/checks/software/remedies.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"

bool flag_code(Judging *judging, Status status, const char *summary)
{
    if (status_is_worse(status, judging->worst))
        judging->worst = status;
    return flag(judging->finding, status, summary);
}

/* Where an unreachable library lies: in the environment, or in a toolkit. */
static const char *folder_at_hand(const Library *library)
{
    return str_empty(library->bundled.path) ? library->elsewhere
                                            : path_parent(library->bundled.path);
}

/* cudnn.installed has warned of it. */
static bool is_known_need(const Judging *judging, const Library *library)
{
    if (judged_is_on_windows(judging))
        return false;
    FOR_EACH (const PackageNeed, need, judging->subject->distro->python.needs)
        if (str_eq(need->package, judging->name) && str_eq(need->library.name, library->name))
            return str_empty(library->bundled.path);
    return false;
}

typedef struct {
    StrList own_files, of_torch, absent, unreachable, folders;
    bool is_any_certain;
} Missing;

static Missing find_missing(Judging *judging)
{
    Missing missing = {0};
    FOR_EACH (const Library, library, judging->code.libraries) {
        const char *folder = folder_at_hand(library);
        if (library_winner(library))
            continue;
        if (library->is_optional) {
            note(judging->finding, TR("%s does not find %s, which only some uses need."),
                 judging->name, library->name);
            continue;
        }
        if (is_known_need(judging, library)) {
            judging->worst = STATUS_FAIL;
            continue;
        }
        missing.is_any_certain |= !library->is_assumed;
        if (!str_eq(path_name(library->name), library->name) && str_empty(library->needed_by)) {
            strlist_add(&missing.own_files, library->name);
        } else if (!judging->framework && is_torch_library(library->name)) {
            strlist_add(&missing.of_torch, library->name);
        } else if (str_empty(folder)) {
            strlist_add(&missing.absent, library->name);
        } else {
            strlist_add(&missing.unreachable, library->name);
            strlist_add_once(&missing.folders, folder);
        }
    }
    return missing;
}

static bool are_all_of_cuda(StrList names)
{
    FOR_EACH (const char *, name, names)
        if (!cuda_library_of(*name))
            return false;
    return true;
}

static bool is_for_other_cuda_than_torch(const Judging *judging)
{
    const char *torch_cuda = torch_of(judging->subject->distro)->cuda;
    return judging->code.needs_torch && !str_empty(judging->code.cuda) && !str_empty(torch_cuda) &&
           !version_agrees(judging->code.cuda, torch_cuda, 1);
}

static const char *torch_text(const Judging *judging)
{
    return framework_text(judging->subject, descriptor_named("torch"));
}

static void judge_absent(Judging *judging, Status status, StrList absent)
{
    const char *names = str_join(absent, ", ");
    const char *cuda = judging->code.cuda;
    if (is_for_other_cuda_than_torch(judging)) {
        const char *summary =
            str_format(TR("%s is built for CUDA %s and does not find %s, since %s is for CUDA %s."),
                       judging->name, cuda, names, torch_text(judging),
                       torch_of(judging->subject->distro)->cuda);
        mend_by_other_build(judging, flag_code(judging, status, summary));
        return;
    }
    const char *summary =
        are_all_of_cuda(absent) && !str_empty(cuda)
            ? str_format(TR("%s needs CUDA %s, and does not find %s."), judging->name, cuda, names)
            : str_format(TR("%s does not find %s."), judging->name, names);
    mend_absent_libraries(judging, flag_code(judging, status, summary), absent);
}

static void judge_lack_of_torch(Judging *judging, const char *library)
{
    const Framework *torch = torch_of(judging->subject->distro);
    if (torch->installed == SEEN_YES && str_empty(torch->folder)) {
        judging->doubt =
            str_format(TR("%s needs PyTorch, whose files were not found."), judging->name);
    } else if (torch->installed == SEEN_YES) {
        mend_by_other_build(judging,
                            flag_code(judging, STATUS_FAIL,
                                      str_format(TR("%s needs %s, which %s does not have."),
                                                 judging->name, library, torch_text(judging))));
    } else if (flag_code(judging, STATUS_FAIL,
                         str_format(TR("%s needs PyTorch (%s), which is not installed."),
                                    judging->name, library))) {
        const Environment *environment = &judging->subject->distro->python.environment;
        advise(judging->finding, "%s", TR("Install it."));
        propose(
            judging->finding,
            action_install("torch", environment_is_apart(environment) ? environment->root : NULL));
    }
}

static void judge_missing(Judging *judging)
{
    const DistroFacts *distro = judging->subject->distro;
    Missing missing = find_missing(judging);
    if (missing.own_files.count > 0)
        mend_by_reinstalling(judging,
                             flag_code(judging, STATUS_FAIL,
                                       str_format(TR("%s has lost its file %s."), judging->name,
                                                  missing.own_files.items[0])));
    if (missing.absent.count + missing.unreachable.count + missing.of_torch.count == 0)
        return;
    if (distro->python.activation_unclear || distro->loader.cache_read != SEEN_YES ||
        !distro->shell.known) {
        judging->doubt = str_format(
            TR("Whether %s reaches its libraries depends on settings that a look cannot follow. "
               "Activate the environment, and run wslcuda there."),
            judging->name);
        return;
    }
    /* PyTorch would bring the others. */
    if (missing.of_torch.count > 0) {
        judge_lack_of_torch(judging, missing.of_torch.items[0]);
        return;
    }
    Status status = missing.is_any_certain ? STATUS_FAIL : STATUS_WARN;
    if (missing.absent.count > 0)
        judge_absent(judging, status, missing.absent);
    if (missing.unreachable.count == 0)
        return;
    if (judging->code.may_add_folders) {
        judging->doubt = str_format(TR("%s finds %s only if its own code adds %s to the search for "
                                       "DLLs. Import it to see."),
                                    judging->name, str_join(missing.unreachable, ", "),
                                    str_join(missing.folders, ", "));
        return;
    }
    bool advises = flag_code(judging, judging->code.is_assumed ? STATUS_WARN : status,
                             str_format(TR("%s does not find %s, although they are installed."),
                                        judging->name, str_join(missing.unreachable, ", ")));
    mend_unreachable_libraries(judging, advises, missing.folders);
}

static bool is_older(const LibraryFile *winner, const LibraryFile *bundled, const char *cuda)
{
    if (is_part_of_library(path_name(winner->path), "cudnn") ||
        is_part_of_library(path_name(winner->path), "nccl") || str_empty(winner->toolkit) ||
        version_length(cuda) < 2)
        return version_length(winner->version) > 1 && version_length(bundled->version) > 1 &&
               version_compare(version_major_minor(winner->version),
                               version_major_minor(bundled->version)) < 0;
    return version_compare(winner->toolkit, cuda) < 0;
}

/* A copy in the environment may be another package's, which this one would never reach. */
static bool loses_own_copy(const Judging *judging, const Library *library)
{
    const LibraryFile *bundled = &library->bundled;
    if (str_empty(bundled->path) || str_eq(library_winner(library)->target, bundled->target))
        return false;
    FOR_EACH (const LibraryFile, file, library->files)
        if (str_eq(file->target, bundled->target))
            return true;
    return judging->framework;
}

static bool lacks_symbols(const Judging *judging, const Library *library)
{
    FOR_EACH (const MissingSymbol, missing, judging->code.missing_symbols)
        if (str_eq(missing->library, library->name))
            return true;
    return false;
}

static const char *dead_end_text(const Judging *judging, const LibraryFile *winner)
{
    if (winner->is_stub)
        return TR("%s loads the stub %s, which does nothing.");
    if (judged_is_on_windows(judging))
        return TR("%s stops at %s, which is no DLL.");
    return TR("%s stops at %s, which is no library: a link was probably copied as a file.");
}

static void judge_winner(Judging *judging, const Library *library)
{
    const LibraryFile *winner = library_winner(library);
    if (winner->is_damaged || winner->is_stub) {
        const char *summary =
            str_format(dead_end_text(judging, winner), judging->name, library_file_text(winner));
        if (flag_code(judging, STATUS_FAIL, summary))
            advise_to_unshadow(judging->finding, winner);
        offer_to_unshadow(judging->finding, winner);
        return;
    }
    if (!loses_own_copy(judging, library) || lacks_symbols(judging, library))
        return;
    const char *text = str_format(TR("%s loads %s in place of its own %s."), judging->name,
                                  library_file_text(winner), library->bundled.path);
    if (!is_older(winner, &library->bundled, judging->code.cuda)) {
        note(judging->finding, "%s", text);
        return;
    }
    /* An older nvJitLink is known to lack symbols. Of the others that is only likely. */
    Status status = str_starts(library->name, "libnvJitLink") ? STATUS_FAIL : STATUS_WARN;
    mend_shadowed_library(judging,
                          flag_code(judging, status, str_format(TR("%s That one is older."), text)),
                          library);
}

static const char *symbol_summary(const Judging *judging, const MissingSymbol *missing)
{
    const char *asker = path_name(missing->needed_by);
    const char *lack = str_or(missing->symbol, missing->version);
    if (is_symbol_of_torch(missing) && !judging->framework)
        return str_format(TR("%s is built for another PyTorch than %s, which lacks a symbol that "
                             "%s needs."),
                          judging->name, torch_text(judging), asker);
    const LibraryFile *winner =
        library_winner(library_find(judging->code.libraries, missing->library));
    return str_format(TR("%s cannot be loaded: %s needs %s, which %s lacks."), judging->name, asker,
                      lack, winner ? library_file_text(winner) : missing->library);
}

static void judge_symbol(Judging *judging, const MissingSymbol *missing)
{
    const char *summary = symbol_summary(judging, missing);
    bool advises = flag_code(judging, STATUS_FAIL, summary);
    if (!str_empty(missing->symbol) && !str_contains(summary, missing->symbol))
        note(judging->finding,
             judged_is_on_windows(judging)
                 ? TR("The error is \"The specified procedure could not be found\", for %s.")
                 : TR("The error is \"undefined symbol: %s\"."),
             missing->symbol);
    const Library *library = library_find(judging->code.libraries, missing->library);
    if (library_winner(library) && loses_own_copy(judging, library))
        note(judging->finding, TR("It has come before its own %s."), library->bundled.path);
    mend_missing_symbol(judging, advises, missing);
}

void note_idle_files(const Judging *judging)
{
    FOR_EACH (const IdleFile, idle, judging->code.idle_files)
        note(judging->finding, TR("%s goes without its %s, which lacks %s."), judging->name,
             judging->package ? path_name(idle->path) : idle->path, idle->lacks);
}

static void note_side_matters(const Judging *judging)
{
    StrList after_torch = {0};
    FOR_EACH (const Library, library, judging->code.libraries)
        if (library->is_torchs && !judging->code.needs_torch)
            strlist_add(&after_torch, library->name);
    if (after_torch.count > 0)
        note(judging->finding, TR("%s finds %s only if torch is imported first."), judging->name,
             str_join(after_torch, ", "));
    note_idle_files(judging);
}

static void judge_missing_folders(Judging *judging)
{
    StrList folders = judging->code.missing_folders;
    if (folders.count > 0 && !judging->subject->distro->python.activation_unclear &&
        flag_code(
            judging, STATUS_FAIL,
            str_format(
                TR("%s cannot be imported: CUDA_PATH makes it search %s, which is not there."),
                judging->name, folders.items[0])))
        advise_on_cuda_path(judging);
}

static void judge_stack(Judging *judging)
{
    const char *file = judging->code.refused_for_stack;
    if (str_empty(file))
        return;
    bool advises = flag_code(
        judging, STATUS_FAIL,
        str_format(TR("%s cannot be loaded: %s needs an executable stack, which glibc %s refuses."),
                   judging->name, path_name(file), judging->subject->distro->toolkits.glibc));
    mend_executable_stack(judging, advises);
}

void judge_loading(Judging *judging)
{
    judge_missing_folders(judging);
    judge_stack(judging);
    judge_missing(judging);
    FOR_EACH (const MissingSymbol, missing, judging->code.missing_symbols)
        judge_symbol(judging, missing);
    FOR_EACH (const Library, library, judging->code.libraries)
        if (library_winner(library) && !library->is_torchs)
            judge_winner(judging, library);
    note_side_matters(judging);
    if (judging->code.unreadable.count > 0 && !judging->doubt)
        judging->doubt = str_format(
            TR("%s could not be judged: %s is cut or garbled. If it fails, install it again."),
            judging->name, judging->code.unreadable.items[0]);
}

void judge_code(Judging *judging)
{
    judge_cuda_major(judging);
    judge_kernels(judging);
    judge_loading(judging);
}
