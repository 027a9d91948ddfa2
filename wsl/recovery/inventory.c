#include "wsl/recovery/recovery.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "shared/recovery/profile.h"
#include "shared/recovery/store.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/python/environment.h"
#include "wsl/tree/record.h"

#include <pwd.h>
#include <unistd.h>

const char *folder_for_any_user(const char *path)
{
    const char *below = *user_home() ? str_after(path, path_join(user_home(), "")) : NULL;
    return below ? str_format("~/%s", below) : path;
}

const AddOn *add_on_for(const AddOns *all, const char *root, bool is_active)
{
    const AddOn *of_system = NULL;
    FOR_EACH (const AddOn, add_on, all->found) {
        if (str_eq(add_on->root, root))
            return add_on;
        of_system = is_active && str_eq(add_on->root, "/usr") ? add_on : of_system;
    }
    return of_system;
}

static const char *version_of(const AddOn *add_on)
{
    return add_on ? str_or(add_on->header_version, add_on->library_version) : NULL;
}

/* The others come back with their environment. */
static bool stands_alone(const Toolkit *toolkit)
{
    return toolkit && toolkit->layout != LAYOUT_CONDA && toolkit->layout != LAYOUT_WHEELS &&
           version_length(toolkit->version) > 1;
}

static const Toolkit *active_toolkit(const ToolkitFacts *toolkits)
{
    const Toolkit *active = toolkit_in_use(toolkits);
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers)
        active = stands_alone(active) ? active : toolkit_at(toolkits, pointer->root);
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        active = stands_alone(active) ? active : toolkit;
    return stands_alone(active) ? active : NULL;
}

static bool is_minimal(const char *root)
{
    return record_exists(root) && !file_exists(path_join(root, "share/licenses/libcublas")) &&
           !file_exists(path_join(root, "include/cublas.h"));
}

/* One for each version: the active one, else the first. */
static void add_toolkit(Inventory *inventory, const ToolkitFacts *toolkits, const Toolkit *toolkit)
{
    const Toolkit *active = active_toolkit(toolkits);
    const char *cuda = stands_alone(toolkit) ? version_major_minor(toolkit->version) : NULL;
    if (!cuda || inventory_toolkit(inventory, cuda) ||
        (toolkit != active && version_is_of(active->version, cuda)))
        return;
    *LIST_ADD(inventory->toolkits) = (InventoryToolkit){
        .folder = folder_for_any_user(toolkit->root),
        .cuda = cuda,
        .cudnn = version_of(add_on_for(&toolkits->cudnn, toolkit->root, toolkit == active)),
        .nccl = version_of(add_on_for(&toolkits->nccl, toolkit->root, toolkit == active)),
        .is_active = toolkit == active,
        .is_minimal = is_minimal(toolkit->root)};
}

static void consider(Inventory *inventory, const Environment *environment, const char *site)
{
    bool has_framework = false;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        has_framework |= folder_exists(path_join(site, descriptor->name));
    if (!has_framework || version_length(environment->python_version) < 2 ||
        str_has_control(environment->root))
        return;
    InventoryEnvironment listed = environment_inventory(environment, site);
    StrList settings = shell_settings_of_environment(environment);
    FOR_EACH (const char *, setting, settings) {
        const char *folder = setting_folder(*setting);
        if (folder)
            strlist_add(&listed.settings, str_format("%s%s", str_between(*setting, folder),
                                                     folder_for_any_user(folder)));
    }
    *LIST_ADD(inventory->environments) = listed;
}

static void add_environments(Inventory *inventory, const PythonFacts *python, const char *home)
{
    StrList roots = {0};
    StrList known = home ? store_known_environments(home) : (StrList){0};
    FOR_EACH (const char *, folder, known)
        strlist_add_once(&roots, linux_path_of_typed(*folder));
    FOR_EACH (const Environment, other, python->others)
        if (other->frameworks.count > 0)
            strlist_add_once(&roots, other->root);
    if (!str_empty(python->environment.root))
        strlist_add_once(&roots, python->environment.root);
    strlist_sort(&roots);
    FOR_EACH (const char *, root, roots) {
        Environment environment = environment_at(*root);
        if (environment.root &&
            !inventory_environment(inventory, folder_for_any_user(environment.root)))
            consider(inventory, &environment, environment_site(&environment));
    }
    /* What pip install --user has put beside the system's Python. */
    const char *lib = path_join(user_home(), ".local/lib");
    StrList names = folder_names(lib);
    FOR_EACH (const char *, name, names) {
        Environment own = {.root = path_join(lib, *name),
                           .kind = ENV_SYSTEM,
                           .python_version = str_after(*name, "python")};
        consider(inventory, &own, path_join(own.root, "site-packages"));
    }
}

/* The search for toolkits follows only the activation of the environment at hand. */
static void add_toolkit_of_activation(Inventory *inventory, const char *folder)
{
    const char *root = linux_path_of_typed(folder);
    InventoryToolkit toolkit = {.folder = folder, .cuda = toolkit_version(root)};
    if (!*toolkit.cuda || inventory_toolkit(inventory, toolkit.cuda) || environment_at(root).root)
        return;
    cudnn_header(root, &toolkit.cudnn);
    nccl_header(root, &toolkit.nccl);
    toolkit.is_minimal = is_minimal(root);
    *LIST_ADD(inventory->toolkits) = toolkit;
}

static StrList build_tools(const HostCompiler *compiler)
{
    StrList names = STRLIST("build-essential", "g++", "clang", "make", "cmake", "ninja-build",
                            "pkg-config", "git", "python3-venv", "python3-pip", "python3-dev");
    FOR_EACH (const char *, major, compiler->other_versions)
        strlist_add(&names, str_format("g++-%s", *major));
    StrList installed = {0};
    FOR_EACH (const char *, name, names)
        if (file_exists(str_format("/var/lib/dpkg/info/%s.list", *name)))
            strlist_add(&installed, *name);
    return installed;
}

Inventory probe_inventory(const DistroFacts *distro, const char *home)
{
    if (!distro->toolkits.searched || !distro->python.searched)
        return (Inventory){0};
    const struct passwd *account = getpwuid(getuid());
    Inventory inventory = {
        .user = str_or(sudo_user(), account ? str_trim(account->pw_name) : "unknown"),
        .apt = build_tools(&distro->toolkits.compiler),
        .built_wheels = built_wheels()};
    /* The order of the search depends on the terminal, and that of a profile must not. */
    StrList roots = {0};
    FOR_EACH (const Toolkit, toolkit, distro->toolkits.found)
        strlist_add(&roots, toolkit->root);
    strlist_sort(&roots);
    FOR_EACH (const char *, root, roots)
        add_toolkit(&inventory, &distro->toolkits, toolkit_at(&distro->toolkits, *root));
    add_environments(&inventory, &distro->python, home);
    FOR_EACH (const InventoryEnvironment, environment, inventory.environments) {
        FOR_EACH (const char *, setting, environment->settings)
            if (str_starts(*setting, "CUDA_HOME="))
                add_toolkit_of_activation(&inventory, setting_folder(*setting));
    }
    return inventory;
}
