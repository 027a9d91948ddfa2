#include "wsl/recovery/recovery.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/probe/toolkit_files.h"
#include "shared/python/environment.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/known_folders.h"
#include "shared/recovery/profile.h"
#include "shared/recovery/shortfall.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/record_cache.h"
#include "wsl/recovery/search.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_USER_ID = 1000, NOBODY_ID = 65534 };

typedef struct {
    Inventory inventory;
    const DistroFacts *distro;
    StrList on_record; /* Whole paths. */
    StrList in_use;    /* Those of them that are seen to be a toolkit or an environment. */
    UserIndexes indexes;
    const char *common_key;
    RecordCache cache;
} Survey;

const char *folder_for_any_user(const char *path)
{
    const char *home = user_home();
    const char *below = *home ? str_after(path, path_join(home, "")) : NULL;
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

static bool has_toolkit_at(const Inventory *inventory, const char *root)
{
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (str_eq(toolkit->folder, folder_for_any_user(root)))
            return true;
    return false;
}

static void add_toolkit(Survey *survey, const Toolkit *toolkit, bool is_active)
{
    const ToolkitFacts *toolkits = &survey->distro->toolkits;
    strlist_add(&survey->in_use, toolkit->root);
    *LIST_ADD(survey->inventory.toolkits) = (InventoryToolkit){
        .folder = folder_for_any_user(toolkit->root),
        .cuda = version_major_minor(toolkit->version),
        .cudnn = version_of(add_on_for(&toolkits->cudnn, toolkit->root, is_active)),
        .nccl = version_of(add_on_for(&toolkits->nccl, toolkit->root, is_active)),
        .is_active = is_active,
        .is_minimal = is_minimal(toolkit->root),
        .is_own = record_exists(toolkit->root)};
}

/* For one that the search for toolkits has not met, since this terminal does not lead to it. */
static void add_toolkit_at(Survey *survey, const char *root)
{
    if (has_toolkit_at(&survey->inventory, root) || !folder_exists(root) ||
        environment_at(root).root)
        return;
    InventoryToolkit toolkit = {.folder = folder_for_any_user(root), .cuda = toolkit_version(root)};
    /* Headers in /usr come with other packages too. */
    if (version_length(toolkit.cuda) < 2 || (str_eq(root, "/usr") && !file_exists("/usr/bin/nvcc")))
        return;
    toolkit.cuda = version_major_minor(toolkit.cuda);
    cudnn_header(root, &toolkit.cudnn);
    nccl_header(root, &toolkit.nccl);
    toolkit.is_minimal = is_minimal(root);
    toolkit.is_own = record_exists(root);
    strlist_add(&survey->in_use, root);
    *LIST_ADD(survey->inventory.toolkits) = toolkit;
}

/* Of one version: the active one, wslcuda's own and those on record; with none of these, the first.
 */
static void add_found_toolkits(Survey *survey)
{
    const ToolkitFacts *toolkits = &survey->distro->toolkits;
    const Toolkit *active = active_toolkit(toolkits);
    StrList others = {0};
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        if (!stands_alone(toolkit))
            continue;
        if (toolkit == active || record_exists(toolkit->root) ||
            strlist_has(survey->on_record, toolkit->root))
            add_toolkit(survey, toolkit, toolkit == active);
        else
            strlist_add(&others, toolkit->root);
    }
    strlist_sort(&others);
    FOR_EACH (const char *, root, others) {
        const Toolkit *toolkit = toolkit_at(toolkits, *root);
        if (!inventory_toolkit(&survey->inventory, version_major_minor(toolkit->version)))
            add_toolkit(survey, toolkit, false);
    }
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers)
        survey->inventory.knows_selection |= active && str_eq(pointer->root, active->root);
}

/* The cache must hold no secret, not even as a hash. */
static const char *key_of_indexes(const UserIndexes *indexes)
{
    const StrList lists[] = {indexes->pip.of_files, indexes->pip.of_variables, indexes->uv.of_files,
                             indexes->uv.of_variables};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (const char *, line, lists[i])
            buffer_add_text(&text, pin_to_share(*line));
        buffer_add_char(&text, '\n');
    }
    return str_format("%08x", bytes_hash(buffer_bytes(&text)));
}

static const EnvironmentRecord *record_of(Survey *survey, const Environment *environment,
                                          const char *site)
{
    const char *key = str_format("%s %d %s", survey->common_key, (int)environment->kind, site);
    const EnvironmentRecord *cached = record_cache_take(&survey->cache, key);
    if (cached)
        return cached;
    size_t read_errors_before = read_error_count();
    EnvironmentRecord *record = mem_alloc(sizeof *record);
    if (!environment_record_read(environment, site, &survey->indexes, record))
        return NULL;
    if (read_error_count() == read_errors_before)
        record_cache_put(&survey->cache, key, record);
    return record;
}

static bool has_only_installers(const InventoryEnvironment *environment)
{
    FOR_EACH (const char *, pin, environment->pip)
        if (**pin != '-' && !package_is_installer(&(ProfilePackage){.name = str_until(*pin, "=")}))
            return false;
    return environment->editables.count + environment->gaps.count == 0;
}

static StrList settings_of(const Environment *environment)
{
    StrList kept = {0};
    StrList settings = shell_settings_of_environment(environment);
    FOR_EACH (const char *, setting, settings) {
        const char *folder = setting_folder(*setting);
        if (folder)
            strlist_add(&kept, str_format("%s%s", str_between(*setting, folder),
                                          folder_for_any_user(folder)));
    }
    return kept;
}

/* The tools that wslcuda has fetched, and the Python that it has put inside a venv. */
static bool is_of_wslcuda(const Environment *environment)
{
    return str_starts(environment->root, own_tool_folder("")) ||
           (environment->kind == ENV_CONDA &&
            file_exists(path_join(path_parent(environment->root), "pyvenv.cfg")));
}

static void add_environment(Survey *survey, const char *folder)
{
    Inventory *inventory = &survey->inventory;
    const char *site = NULL;
    Environment environment = environment_or_site_at(folder, &survey->distro->python, &site);
    const char *name = environment.root ? folder_for_any_user(environment.root) : NULL;
    if (!name || inventory_environment(inventory, name) || is_of_wslcuda(&environment))
        return;
    if (version_length(environment.python_version) < 2) {
        if (environment.kind == ENV_CONDA &&
            folder_names(path_join(folder, "conda-meta")).count > 1)
            *LIST_ADD(inventory->gaps) = (InventoryGap){GAP_NO_PYTHON, name};
        return;
    }
    const EnvironmentRecord *record = record_of(survey, &environment, site);
    /* A bare Python is no environment of the user's. */
    if (record && (environment.kind == ENV_SYSTEM || environment.kind == ENV_PYENV) &&
        has_only_installers(&record->listed))
        return;
    strlist_add(&survey->in_use, environment.root);
    if (!record)
        return;
    InventoryEnvironment *listed = LIST_ADD(inventory->environments);
    *listed = record->listed;
    listed->settings = settings_of(&environment);
    FOR_EACH (const InventoryCheckout, checkout, record->checkouts)
        inventory_add_checkout(inventory, checkout);
}

static void add_environments(Survey *survey)
{
    const DistroFacts *distro = survey->distro;
    survey->indexes = user_indexes(distro->shell.variables);
    survey->common_key =
        str_format(WSLCUDA_VERSION " %s %s", key_of_indexes(&survey->indexes), user_home());
    if (!searches_thoroughly())
        survey->cache = record_cache_load();
    StrList folders =
        environment_candidates(&distro->python, distro->shell.variables, survey->on_record);
    FOR_EACH (const char *, folder, folders)
        add_environment(survey, *folder);
    record_cache_store(&survey->cache);
    StrList commands = tool_commands();
    FOR_EACH (const char *, command, commands)
        *LIST_ADD(survey->inventory.gaps) = (InventoryGap){GAP_TOOL, *command};
}

/* Gives their names, and adds their homes. */
static StrList read_accounts(StrList *homes)
{
    StrList names = {0};
    StrList lines = str_lines(file_text("/etc/passwd"));
    FOR_EACH (const char *, line, lines) {
        StrList fields = str_lines(str_replace(*line, ":", "\n"));
        long long id = 0;
        if (fields.count < 6 || !str_to_number(fields.items[2], &id) || id < FIRST_USER_ID ||
            id == NOBODY_ID)
            continue;
        strlist_add(&names, fields.items[0]);
        strlist_add(homes, fields.items[5]);
    }
    return names;
}

/* A distro that was imported, or has lost its default user, opens as root. So to root, a folder on
 * record may lie in anybody's home. */
static StrList whole_paths(StrList folders, StrList homes, bool is_root)
{
    StrList paths = {0};
    FOR_EACH (const char *, folder, folders) {
        strlist_add(&paths, linux_path_of_typed(*folder));
        for (size_t i = 0; is_root && str_starts(*folder, "~/") && i < homes.count; i++)
            strlist_add(&paths, path_join(homes.items[i], *folder + strlen("~/")));
    }
    return paths;
}

static void note_drive(Inventory *inventory, const char *folder)
{
    const char *drive = str_empty(folder) ? NULL : drive_of(linux_path_of_typed(folder));
    if (drive)
        strlist_add_once(&inventory->drives, drive);
}

static void note_drives(Inventory *inventory)
{
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        note_drive(inventory, toolkit->folder);
    FOR_EACH (const InventoryCheckout, checkout, inventory->checkouts)
        note_drive(inventory, str_after(checkout->remote, "file://"));
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        note_drive(inventory, environment->folder);
        FOR_EACH (const InventoryEditable, editable, environment->editables)
            note_drive(inventory, editable->folder);
        FOR_EACH (const char *, pin, environment->pip)
            note_drive(inventory, str_behind(*pin, "file://"));
    }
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
    if (!distro->toolkits.searched)
        return (Inventory){0};
    const struct passwd *account = getpwuid(getuid());
    const char *user = str_or(sudo_user(), account ? str_trim(account->pw_name) : "unknown");
    StrList homes = {0};
    Survey survey = {.distro = distro,
                     .inventory = {.user = user,
                                   .home = user_home(),
                                   .release = distro->os_name,
                                   .apt = build_tools(&distro->toolkits.compiler),
                                   .built_wheels = built_wheels(),
                                   .knows_variables = distro->shell.known,
                                   .is_thorough = searches_thoroughly(),
                                   .accounts = read_accounts(&homes)}};
    Inventory *inventory = &survey.inventory;
    KnownFolders known = home ? known_folders(home) : (KnownFolders){0};
    bool is_root_of_wsl = str_eq(user, "root") && distro->platform != PLATFORM_LINUX;
    survey.on_record = whole_paths(known.folders, homes, is_root_of_wsl);
    add_found_toolkits(&survey);
    add_environments(&survey);
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        FOR_EACH (const char *, setting, environment->settings)
            if (str_starts(*setting, "CUDA_HOME="))
                add_toolkit_at(&survey, linux_path_of_typed(setting_folder(*setting)));
    }
    FOR_EACH (const char *, folder, survey.on_record) {
        if (!strlist_has(survey.in_use, *folder))
            add_toolkit_at(&survey, *folder);
        if (!strlist_has(survey.in_use, *folder) && is_seen_to_be_gone(*folder, known.drives))
            strlist_add(&inventory->gone, *folder);
    }
    inventory_sort(inventory);
    note_drives(inventory);
    return *inventory;
}
