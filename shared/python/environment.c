#include "shared/python/environment.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/layout.h"

/* Reads a line "key = value" of pyvenv.cfg. */
static const char *setting_in(const char *text, const char *key)
{
    StrList lines = str_lines(text);
    FOR_EACH (const char *, line, lines)
        if (str_eq_nocase(str_trim(str_until(*line, "=")), key) && str_contains(*line, "="))
            return str_trim(str_behind(*line, "="));
    return NULL;
}

const char *venv_setting(const char *root, const char *key)
{
    return setting_in(file_text(path_join(root, "pyvenv.cfg")), key);
}

static const char *python_version_at(const Environment *environment, const char *stated)
{
    return version_length(stated) >= 2 ? version_major_minor(stated)
                                       : python_version_by_files(environment);
}

Environment environment_at(const char *root)
{
    const char *settings = file_text(path_join(root, "pyvenv.cfg"));
    Environment environment = {0};
    if (settings)
        environment.kind = setting_in(settings, "uv") ? ENV_UV : ENV_VENV;
    else if (folder_exists(path_join(root, "conda-meta")))
        environment.kind = ENV_CONDA;
    else if (str_eq(path_name(path_parent(root)), "versions") &&
             environment_python(&(Environment){.root = root}))
        environment.kind = ENV_PYENV;
    else
        return environment;
    environment.root = str_or(os_real_path(root), root);
    environment.python_version =
        python_version_at(&environment, str_or(setting_in(settings, "version"),
                                               setting_in(settings, "version_info")));
    return environment;
}

Environment system_python_at(const char *root)
{
    Environment environment = {.root = str_or(os_real_path(root), root), .kind = ENV_SYSTEM};
    environment.python_version = python_version_at(&environment, NULL);
    return environment;
}

static Environment chosen_by_pyenv(const char *pyenv, StrList variables, const char *folder)
{
    const char *choice = variable_in(variables, "PYENV_VERSION");
    for (; str_empty(choice) && !str_empty(folder); folder = path_parent(folder))
        choice = file_text(path_join(folder, ".python-version"));
    choice = str_until(str_or(choice, file_text(path_join(pyenv, "version"))), ": \r\n");
    /* A choice such as 3.11 means the newest that starts so. */
    const char *versions = path_join(pyenv, "versions");
    const char *best = choice;
    StrList names =
        folder_exists(path_join(versions, choice)) ? (StrList){0} : folder_names(versions);
    FOR_EACH (const char *, name, names)
        if (version_is_of(*name, choice) && version_compare(*name, best) >= 0)
            best = *name;
    return *best ? environment_at(path_join(versions, best)) : (Environment){0};
}

/* Follows a Python that is only a link into an environment. */
static Environment environment_of_folder(const char *bin, const char *python)
{
    Environment environment =
        environment_at(python ? str_or(root_of_python(python), bin) : path_parent(bin));
    const char *root = python ? root_of_python(str_or(os_real_path(python), python)) : NULL;
    if (environment.root || !root)
        return environment;
    environment = environment_at(root);
    return environment.root ? environment : system_python_at(root);
}

Environment environment_active(StrList variables, const char *search_path, const char *folder)
{
    StrList folders = path_list_items(search_path);
    FOR_EACH (const char *, bin, folders) {
        const char *root = path_parent(*bin);
        if (!path_is_absolute(*bin))
            continue;
        const char *python = python_in_folder(*bin);
        /* A venv whose Python is gone is still the one that the user means. */
        if (!python && !str_eq(root, variable_in(variables, "VIRTUAL_ENV")))
            continue;
        Environment environment = str_eq(path_name(*bin), "shims")
                                      ? chosen_by_pyenv(root, variables, folder)
                                      : environment_of_folder(*bin, python);
        if (environment.root)
            return environment;
    }
    const char *named =
        str_or(variable_in(variables, "VIRTUAL_ENV"), variable_in(variables, "CONDA_PREFIX"));
    return str_empty(named) ? (Environment){0} : environment_at(named);
}

Error environment_named(const char *name, Environments known, Environment *environment)
{
    const char *path = os_absolute_path(name);
    StrList roots = STRLIST(path, path_join(path, ".venv"), path_join(path, "venv"));
    bool is_python = file_is_executable(path) && str_starts(path_name(path), "python");
    if (file_exists(path) && str_eq(path_name(path_parent(path)), python_layout.programs))
        strlist_add(&roots, path_parent(path_parent(path)));
    else if (is_python && root_of_python(path))
        strlist_add(&roots, root_of_python(path));
    FOR_EACH (const Environment, other, known)
        if (str_eq(path_name(other->root), name))
            strlist_add(&roots, other->root);
    FOR_EACH (const char *, root, roots)
        if ((*environment = environment_at(*root)).root)
            return NULL;
    /* On Windows a plain Python has a folder to itself. */
    const char *python = is_python ? path : python_in_folder(path);
    if (python && root_of_python(python) && (is_python || str_eq(root_of_python(python), path))) {
        *environment = system_python_at(root_of_python(python));
        return NULL;
    }
    StrList names = {0};
    FOR_EACH (const Environment, other, known)
        strlist_add(&names, other->root);
    const char *problem = str_format(
        file_exists(path)
            ? TR("%s is no Python environment: it has neither pyvenv.cfg nor conda-meta.")
            : TR("%s does not exist."),
        path);
    return names.count == 0 ? problem
                            : str_format(TR("%s These environments were found: %s."), problem,
                                         str_join(names, ", "));
}

StrList environment_sites(const Environment *environment, StrList variables)
{
    const char *version = environment->python_version;
    const char *base = environment->root;
    StrList sites = path_list_items(variable_in(variables, "PYTHONPATH"));
    if (environment->kind == ENV_VENV || environment->kind == ENV_UV) {
        strlist_add(&sites, environment_site(environment));
        const char *home = str_or(venv_setting(base, "home"), "/usr/bin");
        base = str_eq_nocase(venv_setting(base, "include-system-site-packages"), "true")
                   ? root_of_python(path_join(home, python_layout.python))
                   : NULL;
    }
    /* What pip --user installed comes before a conda environment's own packages. */
    if (base && str_empty(variable_in(variables, "PYTHONNOUSERSITE")))
        strlist_add(&sites, site_of_user(base, version, variables));
    if (base)
        strlist_extend(&sites, sites_of_installation(base, version));
    StrList existing = {0};
    FOR_EACH (const char *, site, sites)
        if (path_is_absolute(*site) && folder_exists(*site))
            strlist_add_once(&existing, str_or(os_real_path(*site), *site));
    return existing;
}
