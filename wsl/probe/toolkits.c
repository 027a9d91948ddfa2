#include "wsl/loader/glibc.h"
#include "wsl/probe/software.h"

#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/probe/toolkit_files.h"
#include "wsl/os/linux.h"
#include "wsl/probe/own_toolkits.h"
#include "wsl/shell/stated.h"

#include <string.h>

typedef struct {
    Surroundings *around;
    ToolkitFacts facts;
} Search;

/* Ubuntu keeps its real nvcc, and a skeleton for CUDA_HOME, apart from the rest in /usr. conda
 * links nvcc into its folder of targets. */
static const char *whole_root(const char *root)
{
    static const char targets[] = "/targets/x86_64-linux";
    if (str_eq(root, "/usr/lib/nvidia-cuda-toolkit") || str_eq(root, "/usr/lib/cuda"))
        return file_exists("/usr/bin/nvcc") ? "/usr" : root;
    return str_ends(root, targets) ? mem_copy(root, strlen(root) - strlen(targets)) : root;
}

/* Returns the resolved root if the folder is a toolkit, or NULL. */
static const char *consider(Search *search, const char *folder)
{
    const char *root = whole_root(os_real_path(folder));
    if (!root || toolkit_at(&search->facts, root))
        return root;
    Toolkit toolkit = {
        .root = root, .version = "", .has_nvcc = file_is_executable(path_join(root, "bin/nvcc"))};
    if (toolkit.has_nvcc || str_starts(path_name(root), "cuda"))
        toolkit.version = toolkit_version(root);
    else if (!folder_exists(path_join(root, "conda-meta")))
        return NULL;
    probe_toolkit_layout(&toolkit, search->around);
    if (!toolkit.has_nvcc && !*toolkit.version)
        return NULL;
    toolkit.is_default = file_is_same(root, DEFAULT_TOOLKIT);
    *LIST_ADD(search->facts.found) = toolkit;
    return root;
}

static void consider_children(Search *search, const char *folder)
{
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names)
        if (str_starts(*name, "cuda"))
            consider(search, path_join(folder, *name));
}

static void add_pointer(Search *search, const char *variable, const char *value, const char *root)
{
    *LIST_ADD(search->facts.pointers) = (ToolkitPointer){
        .variable = variable,
        .value = value,
        .root = root,
        .is_chosen = str_eq(variable, "CUDA_HOME") &&
                     strlist_has(stated_for_user(user_home()), str_format("CUDA_HOME=%s", value))};
}

static void follow_nvcc(Search *search, const char *nvcc, bool is_before_system)
{
    const char *target = os_real_path(nvcc);
    if (!target)
        return;
    /* A link to something else, such as ccache, is a wrapper. */
    bool is_nvcc = str_eq(path_name(target), "nvcc");
    const char *root = is_nvcc ? consider(search, path_parent(path_parent(target))) : NULL;
    bool is_first = search->facts.pointers.count == 0;
    if (is_first || (root && !str_eq(root, search->facts.pointers.items[0].root)))
        add_pointer(search, "PATH", nvcc, root);
    if (!is_first)
        return;
    search->facts.nvcc_is_put_first = is_before_system;
    /* nvcc looks for its profile beside the name that it was started by. */
    search->facts.nvcc_is_stray_link =
        is_nvcc && file_exists(path_join(path_parent(target), "nvcc.profile")) &&
        !file_exists(path_join(path_parent(nvcc), "nvcc.profile"));
}

static void follow_path(Search *search)
{
    StrList of_system = str_split(SYSTEM_PATH, ":");
    StrList folders = str_split(search->around->search_path, ":");
    bool is_before_system = true;
    FOR_EACH (const char *, folder, folders) {
        is_before_system &= !strlist_has(of_system, *folder);
        const char *nvcc = os_find_program("nvcc", *folder);
        if (nvcc)
            follow_nvcc(search, nvcc, is_before_system);
    }
}

static void follow_variable(Search *search, const char *variable, const char *value)
{
    if (!str_empty(value))
        add_pointer(search, variable, value, consider(search, value));
}

static void follow_library_path(Search *search)
{
    FOR_EACH (const char *, folder, search->around->loader.library_path) {
        const char *path = os_real_path(*folder);
        bool may_be_of_toolkit =
            (str_ends(path, "/lib") || str_ends(path, "/lib64")) && !str_eq(path, "/usr/lib");
        const char *root = may_be_of_toolkit ? consider(search, path_parent(path)) : NULL;
        if (root)
            add_pointer(search, "LD_LIBRARY_PATH", *folder, root);
    }
}

ToolkitFacts probe_toolkits(Surroundings *around)
{
    Search search = {.around = around, .facts.searched = true};
    const PythonFacts *python = around->python;
    follow_path(&search);
    follow_variable(&search, "CUDA_HOME", around->shell->cuda_home);
    follow_variable(&search, "CUDA_PATH", around->shell->cuda_path);
    follow_library_path(&search);
    consider(&search, around->shell->conda_prefix);
    FOR_EACH (const char *, site, python->sites)
        FOR_ROWS (CudaWheels, wheels, cuda_wheels)
            if (wheels->is_toolkit)
                consider(&search, str_format("%s/nvidia/%s", *site, wheels->nvcc_folder));
    consider_children(&search, "/usr/local");
    consider_children(&search, "/opt");
    consider(&search, "/usr");
    if (*user_home()) {
        consider_children(&search, user_home());
        consider_children(&search, path_join(user_home(), ".local"));
    }
    StrList own = own_toolkit_folders(around->shell->variables);
    FOR_EACH (const char *, folder, own)
        consider(&search, *folder);
    search.facts.glibc = glibc_version();
    search.facts.source_with_old_key = probe_apt_source_with_old_key();
    return search.facts;
}
