/* The places where people and tools keep Python environments. */
#include "shared/python/layout.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"

/* Bounds the time that a crowded home folder costs. */
enum { MOST_CHILDREN = 200 };

static bool keep(Environments *found, Environment environment)
{
    if (!environment.root)
        return false;
    FOR_EACH (const Environment, known, *found)
        if (str_eq(known->root, environment.root))
            return true;
    const char *site = environment_site(&environment);
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (folder_exists(path_join(site, descriptor->name)))
            strlist_add(&environment.frameworks, descriptor->name);
    *LIST_ADD(*found) = environment;
    return true;
}

static bool consider(Environments *found, const char *root)
{
    return keep(found, environment_at(root));
}

static void consider_children(Environments *found, const char *folder);

static void consider_project(Environments *found, const char *folder)
{
    if (consider(found, folder)) {
        consider_children(found, path_join(folder, "envs"));
        return;
    }
    const char *inner = first_existing(folder, STRLIST(".venv", "venv", "env"));
    if (inner)
        consider(found, inner);
    StrList of_pixi = os_subfolder_names(path_join(folder, ".pixi/envs"));
    FOR_EACH (const char *, name, of_pixi)
        consider(found, path_join(folder, path_join(".pixi/envs", *name)));
}

static void consider_children(Environments *found, const char *folder)
{
    StrList names = os_subfolder_names(folder);
    for (size_t i = 0; i < names.count && i < MOST_CHILDREN; i++)
        consider_project(found, path_join(folder, names.items[i]));
}

Environments environments_nearby(StrList variables, const char *folder)
{
    static const char *const collections[] = {".conda/envs",
                                              "micromamba/envs",
                                              ".local/share/mamba/envs",
                                              ".virtualenvs",
                                              ".pyenv/versions",
                                              ".local/share/virtualenvs",
                                              ".venvs",
                                              "venvs",
                                              ".cache/pypoetry/virtualenvs",
                                              "envs",
                                              "projects",
                                              "Projects",
                                              "src",
                                              "code",
                                              "work",
                                              "workspace",
                                              "dev",
                                              "repos",
                                              "git"};
    Environments found = {0};
    const char *home = variable_in(variables, python_layout.home_variable);
    /* The home's own .pixi holds programs. */
    if (folder && !str_eq(folder, home))
        consider_project(&found, folder);
    if (!home || !path_is_absolute(home))
        return found;
    StrList listed = str_split(file_text(path_join(home, ".conda/environments.txt")), "\r\n");
    FOR_EACH (const char *, root, listed)
        if (path_is_absolute(*root))
            consider(&found, *root);
    consider_children(&found, home);
    for (size_t i = 0; i < COUNT_OF(collections); i++)
        consider_children(&found, path_join(home, collections[i]));
    StrList further = further_collections();
    FOR_EACH (const char *, collection, further)
        consider_children(&found, *collection);
    consider_project(&found, python_layout.conda_of_machine);
    StrList installations = python_installations();
    FOR_EACH (const char *, root, installations)
        if (!consider(&found, *root))
            keep(&found, system_python_at(*root));
    return found;
}
