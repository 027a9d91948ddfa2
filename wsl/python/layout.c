/* Every kind of environment has bin/python and lib/python3.X/site-packages. */
#include "shared/python/layout.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"

const PythonLayout python_layout = {.python = "python",
                                    .home_variable = "HOME",
                                    .conda_of_machine = "/opt/conda",
                                    .programs = "bin",
                                    .conda_programs = "bin",
                                    .conda_libraries = "lib"};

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

const char *python_version_by_files(const Environment *environment)
{
    enum { NEWEST_MINOR_TO_TRY = 20 };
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

const char *python_in_folder(const char *folder)
{
    return first_existing(folder, STRLIST("python3", "python"));
}

const char *root_of_python(const char *python)
{
    return path_parent(path_parent(python));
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

StrList sites_of_installation(const char *root, const char *version)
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

const char *site_of_user(const char *base, const char *version, StrList variables)
{
    (void)base;
    const char *usual = path_join(str_or(variable_in(variables, "HOME"), ""), ".local");
    return site_under(str_or(variable_in(variables, "PYTHONUSERBASE"), usual), version);
}

StrList relative_sites(const char *root)
{
    StrList sites = {0};
    StrList names = os_subfolder_names(path_join(root, "lib"));
    FOR_EACH (const char *, python, names)
        if (str_starts(*python, "python"))
            strlist_add(&sites, str_format("lib/%s/site-packages", *python));
    return sites;
}

StrList further_collections(void)
{
    return (StrList){0};
}

StrList python_installations(void)
{
    return (StrList){0};
}
