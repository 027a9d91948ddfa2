/* A git working tree's remote and commit, from git's own files. */
#include "wsl/recovery/environment_record.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/recovery/addresses.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/recovery.h"

#include <string.h>

static const char *first_line(Watched *watched, const char *path)
{
    return str_until(watched_text(watched, path), "\r\n");
}

static const char *path_from(const char *folder, const char *path)
{
    return *path == '/' ? path : full_path_of_typed(path_join(folder, path));
}

/* Returns NULL unless the folder is the top of a working tree. In a submodule or a second working
 * tree, .git is a file that names the real one. */
static const char *git_folder_of(Watched *watched, const char *top)
{
    const char *path = path_join(top, ".git");
    /* That folder's own time changes with every git status. */
    if (folder_exists(path))
        return path;
    const char *named = str_after(first_line(watched, path), "gitdir: ");
    return named ? path_from(top, named) : NULL;
}

static const char *commit_of(Watched *watched, const char *common, const char *reference)
{
    const char *loose = first_line(watched, path_join(common, reference));
    const char *file = path_join(common, "packed-refs");
    if (*loose || !watch(watched, file))
        return loose;
    Bytes packed = os_map_file(file);
    size_t end = bytes_find(packed, 0, str_format(" %s\n", reference));
    size_t start = end;
    while (end < packed.size && start > 0 && packed.data[start - 1] != '\n')
        start--;
    const char *commit = start < end ? mem_copy(packed.data + start, end - start) : "";
    os_unmap_file(packed);
    return commit;
}

/* `header` is as in [remote "origin"], or only its start. */
static const char *config_value(StrList lines, const char *header, const char *key)
{
    bool is_inside = false;
    FOR_EACH (const char *, each, lines) {
        const char *line = str_trim(*each);
        const char *value = str_behind(line, "=");
        if (*line == '[')
            is_inside = str_starts(line, header);
        else if (is_inside && value && str_eq_nocase(str_trim(str_until(line, "=")), key))
            return *str_trim(value) == '"' ? str_until(str_behind(value, "\""), "\"")
                                           : str_trim(str_until(value, "#;"));
    }
    return NULL;
}

/* That which the branch follows, else origin, else the first. */
static const char *remote_of(const char *config, const char *branch)
{
    StrList lines = str_lines(config);
    const char *followed = config_value(lines, str_format("[branch \"%s\"]", branch), "remote");
    StrList headers = STRLIST(str_format("[remote \"%s\"]", str_or(followed, "origin")),
                              "[remote \"origin\"]", "[remote \"");
    FOR_EACH (const char *, header, headers) {
        const char *url = config_value(lines, *header, "url");
        if (!str_empty(url))
            return url;
    }
    return NULL;
}

static InventoryCheckout checkout_at(Watched *watched, const char *top, const char *git)
{
    const char *head = first_line(watched, path_join(git, "HEAD"));
    const char *common = first_line(watched, path_join(git, "commondir"));
    common = *common ? path_from(git, common) : git;
    const char *reference = str_after(head, "ref: ");
    const char *branch = str_or(str_after(reference, "refs/heads/"), "");
    const char *commit = reference ? commit_of(watched, common, reference) : head;
    const char *remote = remote_of(watched_text(watched, path_join(common, "config")), branch);
    if (remote && !str_contains(remote, ":"))
        remote = path_from(top, remote);
    return (InventoryCheckout){
        .folder = folder_for_any_user(top),
        .remote = remote ? remote_to_share(remote) : "",
        .commit = commit[strspn(commit, "0123456789abcdef")] ? "" : commit,
        /* A repository with a reftable has only this stand-in for its HEAD. */
        .branch = str_eq(branch, ".invalid") ? "" : branch};
}

const char *add_checkout(EnvironmentRecord *record, const char *folder)
{
    /* A home that is a checkout holds dotfiles, and no project. */
    for (const char *top = folder; strlen(top) > 1 && !str_eq(top, user_home());
         top = path_parent(top)) {
        FOR_EACH (const InventoryCheckout, known, record->checkouts)
            if (str_eq(known->folder, folder_for_any_user(top)))
                return top;
        const char *git = git_folder_of(&record->watched, top);
        if (!git)
            continue;
        InventoryCheckout checkout = checkout_at(&record->watched, top, git);
        *LIST_ADD(record->checkouts) = checkout;
        return top;
    }
    return NULL;
}
