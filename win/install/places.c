#include "win/install/places.h"

#include "shared/install/own_side.h"
#include "shared/os/files.h"
#include "win/os/win32.h"
#include "win/probe/own_toolkits.h"

const LinuxExtras *const side_linux_extras = NULL;

bool side_is_under_sudo(void)
{
    return false;
}

/* Another's toolkit takes an administrator to add to, and so do links to its files. */
const char *side_usual_prefix(const ToolkitInstall *install)
{
    return install->base ? own_cudnn_folder(install->cuda) : own_toolkit_folder(install->cuda);
}

static bool names_a_variable(const char *text)
{
    wchar_t *expanded = mem_alloc(LONGEST_PATH * sizeof *expanded);
    ExpandEnvironmentStringsW(to_wide(text), expanded, LONGEST_PATH - 1);
    return !str_eq(from_wide(expanded), text);
}

Error side_refuse_prefix(const char *prefix)
{
    if (str_contains(prefix, ";") || names_a_variable(prefix))
        return str_format(TR("PATH cannot hold a folder with a semicolon or a %%NAME%% in it, such "
                             "as %s. Name another with --prefix."),
                          prefix);
    const char *top = prefix;
    while (*path_parent(top) && !folder_exists(top))
        top = path_parent(top);
    if (!folder_exists(top))
        return str_format(
            TR("%s is on a drive that is not there. Name another folder with --prefix."), prefix);
    /* It is made beside its place, and then renamed. */
    if (!*path_parent(prefix))
        return str_format(TR("%s is a whole drive. Name a folder on it with --prefix."), prefix);
    return NULL;
}

StrList toolkit_path_folders(const char *root)
{
    return STRLIST(path_join(root, "bin\\x64"), path_join(root, "bin"));
}

const char *toolkit_dll(const char *root, const char *start)
{
    StrList folders = toolkit_path_folders(root);
    FOR_EACH (const char *, folder, folders) {
        const char *name = strlist_find_start(folder_names(*folder), start);
        if (str_ends(name, ".dll"))
            return path_join(*folder, name);
    }
    return NULL;
}
