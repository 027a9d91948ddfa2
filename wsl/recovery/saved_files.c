#include "wsl/recovery/saved_files.h"

#include "shared/base/size.h"
#include "shared/download/fetch.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/read_errors.h"
#include "shared/python/environment.h"
#include "shared/side.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"
#include "shared/tree/tree.h"
#include "wsl/download/digest.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/recovery.h"
#include "wsl/tree/links.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

extern const char embedded_repack_wheel_py[];

const char *saved_digest(const char *file)
{
    return str_or(str_until(file_text(str_format("%s.sha256", file)), " \r\n"), "none");
}

/* `start` may give a task that has not started, and `end` gets each task when it is over. */
static void side_by_side(size_t count, Task (*start)(size_t, void *),
                         void (*end)(size_t, const Task *, void *), void *context)
{
    size_t width = (size_t)os_processor_count();
    Task *tasks = mem_alloc(width * sizeof *tasks);
    size_t *numbers = mem_alloc(width * sizeof *numbers); /* Counted from 1; 0 is a free place. */
    for (size_t started = 0, ended = 0; ended < count;) {
        size_t ended_before = ended;
        for (size_t i = 0; i < width; i++) {
            if (numbers[i] == 0 && started < count) {
                tasks[i] = start(started, context);
                numbers[i] = ++started;
            }
            if (numbers[i] > 0 && task_poll(&tasks[i])) {
                end(numbers[i] - 1, &tasks[i], context);
                numbers[i] = 0;
                ended++;
            }
        }
        if (ended == ended_before)
            os_idle(1);
    }
}

typedef struct {
    StrList files, errors;
    size_t processes; /* Each takes every so-many-th file. */
} Checking;

static Task start_check(size_t process, void *context)
{
    const Checking *checking = context;
    StrList files = {0};
    for (size_t i = process; i < checking->files.count; i += checking->processes)
        strlist_add(&files, checking->files.items[i]);
    return digests_start(files);
}

static void end_check(size_t process, const Task *task, void *context)
{
    const Checking *checking = context;
    StrList digests = digests_of_task(task);
    for (size_t i = process, line = 0; i < checking->files.count; i += checking->processes) {
        const char *file = checking->files.items[i];
        const char *digest = line < digests.count ? digests.items[line++] : NULL;
        Error error = digest ? NULL : digest_of_file(file, &digest);
        if (!error && !str_eq(digest, saved_digest(file)))
            error = str_format(
                TR("%s is damaged: it does not have the SHA-256 that was saved with it."), file);
        checking->errors.items[i] = error;
    }
}

StrList saved_files_check(StrList files)
{
    /* A few files are most of the bytes, so there are more shares than processors. */
    enum { SHARES_OF_A_PROCESSOR = 4 };
    Checking checking = {files, strlist_from(files.items, files.count),
                         (size_t)size_min((long long)files.count,
                                          (long long)SHARES_OF_A_PROCESSOR * os_processor_count())};
    side_by_side(checking.processes, start_check, end_check, &checking);
    return checking.errors;
}

Error saved_file_check(const char *file)
{
    return saved_files_check(STRLIST(file)).items[0];
}

long long size_below(const char *folder)
{
    long long size = 0;
    StrList files = files_below(folder);
    FOR_EACH (const char *, file, files)
        size += size_max(record_file(folder, *file).size, 0);
    return size;
}

const char *saved_draft(const char *target)
{
    return str_format("%s.part", target);
}

/* A file of that name may be one that the user has put there, or the only copy of another build. */
static Error keep_other_content(const char *target, const char *digest)
{
    const char *other = NULL;
    Error error = file_exists(target) ? digest_of_file(target, &other) : NULL;
    if (error || !other || str_eq(other, digest))
        return error;
    const char *kept = str_format("%s.kept-%.8s", target, other);
    OsResult result = os_rename(target, kept);
    if (!result.code)
        print_error(TR("The file that was there is now %s"), kept);
    return cannot_write(kept, result);
}

static Error check_digest(const char *target, const char *digest, const char *expected)
{
    return str_empty(expected) || str_eq(digest, expected)
               ? NULL
               : str_format(TR("The copy at hand of %s is not the one that was installed."),
                            path_name(target));
}

static Error finish(const char *target, const char *expected, Error error)
{
    const char *digest = NULL;
    int file = open(saved_draft(target), O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        fsync(file);
        close(file);
    }
    if (error || (error = digest_of_file(saved_draft(target), &digest)) ||
        (error = check_digest(target, digest, expected)) ||
        (error = keep_other_content(target, digest))) {
        os_remove_file(saved_draft(target));
        return error;
    }
    OsResult result = os_rename(saved_draft(target), target);
    if (!result.code)
        result = os_write_file(str_format("%s.sha256", target),
                               bytes_of(str_format("%s  %s\n", digest, path_name(target))),
                               OS_WRITE_DURABLE);
    return cannot_write(target, result);
}

/* The wheel's file may be gone or rebuilt by now, and its date proves nothing. A newer pip notes
 * the digest of what it installs. */
static bool is_known_to_be_installed(const InventoryWheel *wheel)
{
    const char *digest = NULL;
    return str_empty(wheel->record) ||
           (str_ends(wheel->file, ".whl") && !digest_of_file(wheel->file, &digest) &&
            str_contains(file_text(path_join(wheel->record, "direct_url.json")), digest));
}

SavedCopy copy_of_file(const char *file, const char *target)
{
    return (SavedCopy){.target = target,
                       .size = file_size(file),
                       .argv =
                           STRLIST("cp", "--no-preserve=mode", "--", file, saved_draft(target))};
}

SavedCopy copy_of_installed(const char *record, const InventoryEnvironment *environment,
                            const char *target)
{
    Environment found = environment_at(linux_path_of_typed(environment->folder));
    const char *python = str_or(found.root ? environment_python(&found) : NULL, "python3");
    return (SavedCopy){.target = target,
                       .argv = STRLIST(python, "-I", "-S", "-c", embedded_repack_wheel_py, record,
                                       saved_draft(target))};
}

SavedCopy copy_of_wheel(const InventoryWheel *wheel, const InventoryEnvironment *environment,
                        const char *target)
{
    if (is_known_to_be_installed(wheel))
        return copy_of_file(wheel->file, target);
    SavedCopy copy = copy_of_installed(wheel->record, environment, target);
    strlist_add(&copy.argv, wheel->file);
    copy.size = file_size(wheel->file);
    return copy;
}

typedef struct {
    SavedCopies copies;
    Source *source;
    const char **fetched; /* For each copy, the download that it is made from. */
} Copying;

static Task start_copy(size_t number, void *context)
{
    const Copying *copying = context;
    SavedCopy *copy = &copying->copies.items[number];
    const char *folder = path_parent(copy->target);
    copy->error = cannot_make(folder, folder_make_all(folder));
    if (!copy->error && copy->url) {
        const char **file = &copying->fetched[number];
        copy->error = fetch_file(copying->source, copy->url, copy->sha256, file);
        copy->argv = copy_of_file(*file, copy->target).argv;
    }
    if (copy->error)
        return (Task){0};
    StrList argv = strlist_from(copy->argv.items, copy->argv.count);
    if (*argv.items[0] != '/')
        argv.items[0] = str_or(find_tool(argv.items[0]), argv.items[0]);
    return task_start(&(OsCommand){.argv = argv, .environment = STRLIST("TAR_OPTIONS", "GIT_DIR")},
                      LLONG_MAX / 2);
}

static const char *cause_of(const Task *task, const char *program)
{
    if (!task->process)
        return str_format(TR("%s cannot be started: %s."), program, task->start.text);
    StrList lines = str_split(task->state.errors.data, "\n");
    return lines.count > 0 ? lines.items[lines.count - 1] : "";
}

static void end_copy(size_t number, const Task *task, void *context)
{
    const Copying *copying = context;
    SavedCopy *copy = &copying->copies.items[number];
    if (!copy->error && !task_succeeded(task))
        copy->error = str_format(TR("%s could not be saved. %s"), path_name(copy->target),
                                 cause_of(task, copy->argv.items[0]));
    copy->error = finish(copy->target, copy->sha256, copy->error);
    if (copying->fetched[number] && !copy->error)
        os_remove_file(copying->fetched[number]);
}

void saved_copies_make(SavedCopies copies, Source *source)
{
    Copying copying = {copies, source, mem_alloc(copies.count * sizeof *copying.fetched)};
    side_by_side(copies.count, start_copy, end_copy, &copying);
}

Error save_file(const char *file, const char *target)
{
    SavedCopy copy = copy_of_file(file, target);
    saved_copies_make((SavedCopies){&copy, 1}, NULL);
    return copy.error;
}

static void link_namesakes(const char *example, const char *word, const char *folder)
{
    StrList names = str_empty(example) ? (StrList){0} : folder_names(path_parent(example));
    folder_make_all(folder);
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(path_parent(example), *name);
        const char *target = os_link_target(path);
        if (str_contains(*name, word) &&
            symlink(target && !strchr(target, '/') ? target : path, path_join(folder, *name)) != 0)
            print_error(TR("%s is left out, since the toolkit has a file of that name."), path);
    }
}

static void link_from_system(const AddOn *add_on, const char *word, const char *stage)
{
    if (!add_on || !str_eq(add_on->root, "/usr"))
        return;
    link_namesakes(add_on->header, word, path_join(stage, "include"));
    link_namesakes(add_on->library, word, path_join(stage, "lib64"));
}

/* The stage's absolute links stand for files, and the relative ones are the toolkit's own links. */
static Error pack(const char *work, const char *archive, bool files)
{
    Buffer list = {0};
    StrList paths = files_below(path_join(work, "cuda"));
    FOR_EACH (const char *, path, paths) {
        const char *name = path_join("cuda", *path);
        const char *full = path_join(work, name);
        if (str_starts(os_link_target(full), "/") == files && (!files || file_exists(full)))
            buffer_add(&list, name, strlen(name) + 1);
    }
    OsResult result = os_write_file(path_join(work, "list"), buffer_bytes(&list), OS_WRITE_QUICK);
    return result.code ? cannot_write(work, result)
                       : run_tool(STRLIST("tar", files ? "-rh" : "-c", "--force-local", "--file",
                                          archive, "--directory", work, "--null", "--files-from",
                                          path_join(work, "list")),
                                  STRLIST("TAR_OPTIONS"));
}

Error save_toolkit(const InventoryToolkit *toolkit, const ToolkitFacts *toolkits,
                   const char *target)
{
    const char *root = linux_path_of_typed(toolkit->folder);
    const char *work = path_join(side_state_folder(), "saving");
    const char *stage = path_join(work, "cuda");
    os_remove_tree(work);
    folder_make_all(path_parent(target));
    size_t read_errors_before = read_error_count();
    Error error = tree_link_part(root, stage);
    link_from_system(add_on_for(&toolkits->cudnn, root, toolkit->is_active), "cudnn", stage);
    link_from_system(add_on_for(&toolkits->nccl, root, toolkit->is_active), "nccl", stage);
    error = error ? error : pack(work, saved_draft(target), false);
    error = error ? error : pack(work, saved_draft(target), true);
    /* An archive that lacks files would pass its check, and no later save would replace it. */
    error = error ? error : read_error_since(read_errors_before);
    os_remove_tree(work);
    return finish(target, NULL, error);
}
