#include "wsl/python/environment.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"

/* Reads a line "key = value" of pyvenv.cfg. */
static const char *setting_in(const char *text, const char *key)
{
    StrList lines = str_lines(text);
    FOR_EACH (const char *, line, lines)
        if (str_eq_nocase(str_trim(str_until(*line, "=")), key) && str_contains(*line, "="))
            return str_trim(str_behind(*line, "="));
    return NULL;
}

static const char *venv_setting(const char *root, const char *key)
{
    return setting_in(file_text(path_join(root, "pyvenv.cfg")), key);
}

const char *environment_python(const Environment *environment)
{
    return first_existing(environment->root, STRLIST("bin/python3", "bin/python"));
}

const char *environment_base(const Environment *environment)
{
    const char *python = os_real_path(environment_python(environment));
    const char *prefix = python ? path_parent(path_parent(python)) : environment->root;
    /* A venv can hold a copy of the interpreter in place of a link. */
    const char *home = str_eq(prefix, environment->root) ? venv_setting(prefix, "home") : NULL;
    return home ? path_parent(home) : prefix;
}

static const char *python_version_at(const Environment *environment, const char *stated)
{
    enum { NEWEST_MINOR_TO_TRY = 20 };
    if (version_length(stated) >= 2)
        return version_major_minor(stated);
    const char *python = environment_python(environment);
    const char *named = python ? str_after(os_link_target(python), "python") : NULL;
    if (python && version_length(named) < 2)
        named = str_after(path_name(str_or(os_real_path(python), "")), "python");
    if (version_length(named) >= 2)
        return version_major_minor(named);
    for (int minor = NEWEST_MINOR_TO_TRY; minor > 1 && python; minor--)
        if (folder_exists(str_format("%s/lib/python3.%d", environment->root, minor)))
            return str_format("3.%d", minor);
    return "";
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
             file_exists(path_join(root, "bin/python")))
        environment.kind = ENV_PYENV;
    else
        return environment;
    environment.root = str_or(os_real_path(root), root);
    environment.python_version =
        python_version_at(&environment, str_or(setting_in(settings, "version"),
                                               setting_in(settings, "version_info")));
    return environment;
}

static Environment system_python_at(const char *root)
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
static Environment environment_of_folder(const char *bin)
{
    Environment environment = environment_at(path_parent(bin));
    const char *python = os_real_path(first_existing(bin, STRLIST("python3", "python")));
    if (environment.root || !python)
        return environment;
    const char *root = path_parent(path_parent(python));
    environment = environment_at(root);
    return environment.root ? environment : system_python_at(root);
}

Environment environment_active(StrList variables, const char *search_path, const char *folder)
{
    StrList folders = str_split(search_path, ":");
    FOR_EACH (const char *, bin, folders) {
        const char *root = path_parent(*bin);
        /* A venv whose Python is gone is still the one that the user means. */
        if (**bin != '/' || (!first_existing(*bin, STRLIST("python3", "python")) &&
                             !str_eq(root, variable_in(variables, "VIRTUAL_ENV"))))
            continue;
        Environment environment = str_eq(path_name(*bin), "shims")
                                      ? chosen_by_pyenv(root, variables, folder)
                                      : environment_of_folder(*bin);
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
    if (file_exists(path) && str_eq(path_name(path_parent(path)), "bin"))
        strlist_add(&roots, path_parent(path_parent(path)));
    FOR_EACH (const Environment, other, known)
        if (str_eq(path_name(other->root), name))
            strlist_add(&roots, other->root);
    FOR_EACH (const char *, root, roots)
        if ((*environment = environment_at(*root)).root)
            return NULL;
    if (file_is_executable(path) && str_starts(path_name(path), "python")) {
        *environment = system_python_at(path_parent(path_parent(path)));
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

static const char *site_under(const char *root, const char *version)
{
    /* A free-threaded Python has a t after its version. */
    const char *usual = str_format("%s/lib/python%s/site-packages", root, version);
    const char *free_threaded = str_format("%s/lib/python%st/site-packages", root, version);
    return !folder_exists(usual) && folder_exists(free_threaded) ? free_threaded : usual;
}

const char *environment_site(const Environment *environment)
{
    return site_under(environment->root, environment->python_version);
}

static StrList system_sites(const char *root, const char *version)
{
    StrList sites = {0};
    if (str_eq(root, "/usr"))
        sites = STRLIST(str_format("/usr/local/lib/python%s/dist-packages", version),
                        str_format("/usr/local/lib64/python%s/site-packages", version),
                        site_under("/usr/local", version), "/usr/lib/python3/dist-packages",
                        str_format("/usr/lib64/python%s/site-packages", version));
    strlist_add(&sites, site_under(root, version));
    return sites;
}

StrList environment_sites(const Environment *environment, StrList variables)
{
    const char *version = environment->python_version;
    const char *base = environment->root;
    StrList sites = str_split(variable_in(variables, "PYTHONPATH"), ":");
    if (environment->kind == ENV_VENV || environment->kind == ENV_UV) {
        strlist_add(&sites, environment_site(environment));
        base = str_eq_nocase(venv_setting(base, "include-system-site-packages"), "true")
                   ? path_parent(str_or(venv_setting(base, "home"), "/usr/bin"))
                   : NULL;
    }
    /* What pip --user installed comes before a conda environment's own packages. */
    if (base && str_empty(variable_in(variables, "PYTHONNOUSERSITE")))
        strlist_add(&sites, site_under(str_or(variable_in(variables, "PYTHONUSERBASE"),
                                              path_join(str_or(variable_in(variables, "HOME"), ""),
                                                        ".local")),
                                       version));
    if (base)
        strlist_extend(&sites, system_sites(base, version));
    StrList existing = {0};
    FOR_EACH (const char *, site, sites)
        if (**site == '/' && folder_exists(*site))
            strlist_add_once(&existing, str_or(os_real_path(*site), *site));
    return existing;
}
