#include "wsl/recovery/recovery.h"

#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "wsl/download/digest.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/os/tools.h"
#include "wsl/python/environment.h"
#include "wsl/tree/record.h"
#include "wsl/tree/tree.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

extern const char embedded_repack_wheel_py[];

const char *saved_digest(const char *file)
{
    return str_or(str_until(file_text(str_format("%s.sha256", file)), " \r\n"), "none");
}

Error saved_file_check(const char *file)
{
    const char *digest = NULL;
    Error error = digest_of_file(file, &digest);
    return error || str_eq(digest, saved_digest(file))
               ? error
               : str_format(
                     TR("%s is damaged: it does not have the SHA-256 that was saved with it."),
                     file);
}

static const char *draft_of(const char *target)
{
    folder_make_all(path_parent(target));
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

static Error finish(const char *target, Error error)
{
    const char *digest = NULL;
    int file = open(draft_of(target), O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        fsync(file);
        close(file);
    }
    if (error || (error = digest_of_file(draft_of(target), &digest)) ||
        (error = keep_other_content(target, digest))) {
        os_remove_file(draft_of(target));
        return error;
    }
    OsResult result = os_rename(draft_of(target), target);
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

static Error save_by(StrList argv, const char *target)
{
    return finish(target, run_tool(argv, (StrList){0})
                              ? str_format(TR("%s could not be saved; the cause is above."),
                                           path_name(target))
                              : NULL);
}

Error save_file(const char *file, const char *target)
{
    return save_by(STRLIST("cp", "--no-preserve=mode", "--", file, draft_of(target)), target);
}

Error save_wheel(const InventoryWheel *wheel, const InventoryEnvironment *environment,
                 const char *target)
{
    Environment found = environment_at(linux_path_of_typed(environment->folder));
    const char *python = str_or(found.root ? environment_python(&found) : NULL, "python3");
    if (is_known_to_be_installed(wheel))
        return save_file(wheel->file, target);
    return save_by(STRLIST(python, "-I", "-c", embedded_repack_wheel_py, wheel->record,
                           draft_of(target), wheel->file),
                   target);
}

static void link_namesakes(const char *example, const char *word, const char *folder)
{
    StrList names = str_empty(example) ? (StrList){0} : folder_names(path_parent(example));
    folder_make_all(folder);
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(path_parent(example), *name);
        const char *target = link_target(path);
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
        if (str_starts(link_target(full), "/") == files && (!files || file_exists(full)))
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
    remove_tree(work);
    Error error = tree_link_part(root, stage);
    link_from_system(add_on_for(&toolkits->cudnn, root, toolkit->is_active), "cudnn", stage);
    link_from_system(add_on_for(&toolkits->nccl, root, toolkit->is_active), "nccl", stage);
    error = error ? error : pack(work, draft_of(target), false);
    error = error ? error : pack(work, draft_of(target), true);
    remove_tree(work);
    return finish(target, error);
}
