#include "wsl/recovery/environment_record.h"

#include "shared/facts/known_packages.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/recovery.h"

static bool holds_project(Watched *watched, const char *folder)
{
    StrList signs = STRLIST("pyproject.toml", "requirements.txt", "setup.py");
    FOR_EACH (const char *, sign, signs)
        if (watch(watched, path_join(folder, *sign)))
            return true;
    return false;
}

static bool is_of_pixi(const char *root)
{
    return str_ends(path_parent(root), "/.pixi/envs");
}

/* Poetry keeps an environment apart from its project, and installs the project into it. */
static const char *project_of_poetry(EnvironmentRecord *record)
{
    FOR_EACH (const InventoryEditable, editable, record->listed.editables) {
        const char *folder = linux_path_of_typed(editable->folder);
        if (watch(&record->watched, path_join(folder, "poetry.lock")))
            return folder;
    }
    return NULL;
}

static const char *project_of(EnvironmentRecord *record, const char *root, bool is_of_poetry)
{
    const char *parent = path_parent(root);
    if (is_of_pixi(root))
        return path_parent(path_parent(parent));
    /* pyenv is itself a checkout. */
    if (record->listed.kind == ENV_SYSTEM || str_ends(parent, "/versions") ||
        str_contains(root, "/.pyenv/"))
        return NULL;
    if (!str_eq(parent, user_home()) &&
        (str_eq(path_name(root), ".venv") || holds_project(&record->watched, parent)))
        return parent;
    /* Pipenv and virtualenvwrapper leave this. */
    const char *named =
        str_until(watched_text(&record->watched, path_join(root, ".project")), "\r\n");
    if (*named == '/')
        return named;
    return str_or(is_of_poetry ? project_of_poetry(record) : NULL, add_checkout(record, root));
}

static ProjectManager manager_of(EnvironmentRecord *record, const char *root, const char *project)
{
    if (is_of_pixi(root))
        return MANAGER_PIXI;
    if (str_contains(root, "/pypoetry/virtualenvs/"))
        return MANAGER_POETRY;
    if (!project || record->listed.kind == ENV_CONDA)
        return MANAGER_NONE;
    if (record->listed.kind == ENV_UV)
        return str_eq(root, path_join(project, ".venv")) &&
                       watch(&record->watched, path_join(project, "uv.lock"))
                   ? MANAGER_UV
                   : MANAGER_NONE;
    return watch(&record->watched, path_join(project, "poetry.lock")) ? MANAGER_POETRY
                                                                      : MANAGER_NONE;
}

static bool has_gpu_package(StrList entries)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (strlist_has(entries, descriptor->name))
            return true;
    FOR_ROWS (KnownPackage, known, known_packages)
        if (strlist_has(entries, known->module))
            return true;
    return false;
}

bool environment_record_read(const Environment *environment, const char *site,
                             const UserIndexes *indexes, EnvironmentRecord *record)
{
    const char *root = environment->root;
    *record = (EnvironmentRecord){.listed = {.folder = folder_for_any_user(root),
                                             .kind = environment->kind,
                                             .python = environment->python_version,
                                             .site = site}};
    StrList entries = {0};
    watch(&record->watched, site);
    OsCode code = os_list_folder(site, &entries).code;
    if (code != OS_OK && code != OS_NOT_FOUND)
        return false;
    strlist_sort(&entries);
    record->listed.has_gpu_package = has_gpu_package(entries);
    if (environment->kind == ENV_CONDA)
        add_conda_pins(record, root);
    PipPackages packages = add_pip_pins(record, entries);
    const char *project = project_of(record, root, packages.has_used_poetry);
    if (project)
        watch(&record->watched, project);
    record->listed.manager = manager_of(record, root, project);
    if (project) {
        record->listed.project = folder_for_any_user(project);
        add_checkout(record, project);
    }
    if (record->listed.pip.count > 0)
        add_sources(record, root, project, &packages, indexes);
    return true;
}
