/* A venv has Scripts\python.exe, and conda's and a plain Python have python.exe in their root. */
#include "shared/python/layout.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "win/os/registry.h"
#include "win/python/store.h"

const PythonLayout python_layout = {.python = "python.exe",
                                    .home_variable = "USERPROFILE",
                                    .conda_of_machine = "C:\\ProgramData\\miniconda3",
                                    .programs = "Scripts",
                                    .conda_programs = "Library/bin",
                                    .conda_libraries = "Library/bin"};

const char *environment_base(const Environment *environment)
{
    const char *home = venv_setting(environment->root, "home");
    if (str_empty(home))
        return environment->root;
    /* virtualenv can name the Scripts of the venv from which it was run. */
    return str_eq_nocase(path_name(home), "Scripts") ? path_parent(home) : home;
}

const char *environment_python(const Environment *environment)
{
    const char *root = environment->root;
    if (store_python_version(root))
        return path_join(root, "python.exe");
    /* A venv's own python.exe only starts that of its base. */
    const char *base = environment_base(environment);
    StrList names = STRLIST("Scripts/python.exe", "python.exe");
    return store_python_version(base) || first_existing(base, names) ? first_existing(root, names)
                                                                     : NULL;
}

const char *python_version_by_files(const Environment *environment)
{
    const char *base = environment_base(environment);
    if (store_python_version(base))
        return store_python_version(base);
    StrList names = folder_names(base);
    FOR_EACH (const char *, name, names) {
        const char *minor = str_after(str_lower(*name), "python3");
        if (str_ends(minor, ".dll") && char_is_digit(*minor))
            return str_format("3.%lld", version_part(minor, 0));
    }
    return "";
}

const char *python_in_folder(const char *folder)
{
    if (str_eq_nocase(path_name(folder), "WindowsApps"))
        return store_python_in(folder);
    return first_existing(folder, STRLIST("python.exe", "python.bat"));
}

const char *root_of_python(const char *python)
{
    const char *folder = path_parent(python);
    if (!str_ends(str_lower(python), ".exe"))
        return NULL;
    return str_eq_nocase(path_name(folder), "Scripts") ? path_parent(folder) : folder;
}

static const char *versioned_site(const char *folder, const char *version)
{
    return path_join(folder, str_format("Python%s/site-packages", str_replace(version, ".", "")));
}

const char *environment_site(const Environment *environment)
{
    if (store_python_version(environment->root))
        return versioned_site(store_python_user_base(environment->root),
                              environment->python_version);
    return path_join(environment->root, "Lib/site-packages");
}

StrList sites_of_installation(const char *root, const char *version)
{
    (void)version;
    return STRLIST(path_join(root, "Lib/site-packages"));
}

const char *site_of_user(const char *base, const char *version, StrList variables)
{
    const char *usual = store_python_version(base)
                            ? store_python_user_base(base)
                            : path_join(str_or(variable_in(variables, "APPDATA"), ""), "Python");
    return versioned_site(str_or(variable_in(variables, "PYTHONUSERBASE"), usual), version);
}

StrList relative_sites(const char *root)
{
    return folder_exists(path_join(root, "Lib/site-packages")) ? STRLIST("Lib/site-packages")
                                                               : (StrList){0};
}

StrList further_collections(void)
{
    const char *local = local_app_data();
    const char *roaming = str_or(os_variable("APPDATA"), local);
    return STRLIST(path_join(local, "pypoetry/Cache/virtualenvs"), path_join(roaming, "mamba/envs"),
                   path_join(user_home(), ".pyenv/pyenv-win/versions"));
}

/* PEP 514: Software\Python\COMPANY\TAG\InstallPath. */
static void add_registered(HKEY hive, StrList *roots)
{
    static const char key[] = "Software\\Python\\PythonCore";
    StrList tags = {0};
    registry_subkeys(hive, key, &tags);
    FOR_EACH (const char *, tag, tags) {
        const char *root = registry_text(hive, str_format("%s\\%s\\InstallPath", key, *tag), "");
        if (root && !str_ends(*tag, "-32") && file_exists(path_join(root, "python.exe")))
            strlist_add_once(roots, path_parent(path_join(root, "python.exe")));
    }
}

StrList python_installations(void)
{
    StrList roots = {0};
    add_registered(HKEY_CURRENT_USER, &roots);
    add_registered(HKEY_LOCAL_MACHINE, &roots);
    return roots;
}
