#include "wsl/recovery/search.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/recovery/places.h"
#include "shared/recovery/profile_values.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/os/state_file.h"

#include <string.h>

#define SEEN_FILE "seen-environments.txt"

enum { MOST_CHILDREN = 200, DEEPEST = 8, MOST_SEARCHED_FOLDERS = 200000 };

/* What this process has found, in case it cannot be written down. */
static StrList found_here;
static bool is_thorough;

const char *drive_of(const char *path)
{
    const Mount *best = NULL;
    Mounts mounts = mounts_now();
    FOR_EACH (const Mount, mount, mounts)
        if (path_below(path, mount->point) &&
            (!best || strlen(mount->point) >= strlen(best->point)))
            best = mount;
    return best && !str_eq(best->type, "tmpfs") ? best->point : NULL;
}

bool is_seen_to_be_gone(const char *folder, StrList drives)
{
    FOR_EACH (const char *, drive, drives)
        if (path_below(folder, *drive) && !str_eq(drive_of(*drive), *drive))
            return false;
    bool is_meant_for_drives = path_below(folder, "/mnt") || path_below(folder, "/media") ||
                               path_below(folder, "/run/media");
    if (is_meant_for_drives && !drive_of(folder))
        return false;
    /* One that was moved may have left a link, and is then on record where it lies now. */
    const char *root = environment_at(folder).root;
    if (root)
        return !str_eq(root, folder);
    return os_file_info(path_join(folder, "pyvenv.cfg"), &(OsFileInfo){0}).code == OS_NOT_FOUND;
}

static bool add_if_environment(StrList *roots, const char *folder)
{
    const char *root = environment_at(folder).root;
    if (root)
        strlist_add_once(roots, root);
    return root;
}

static StrList children_of(const char *folder)
{
    StrList paths = os_subfolder_names(folder);
    FOR_EACH (const char *, path, paths)
        *path = path_join(folder, *path);
    return paths;
}

static void add_children(StrList *roots, const char *folder)
{
    StrList paths = children_of(folder);
    for (size_t i = 0; i < paths.count && i < MOST_CHILDREN; i++)
        add_if_environment(roots, paths.items[i]);
}

/* The current folder may be anywhere inside a project. */
static void add_of_project(StrList *roots, const char *here)
{
    /* Each look at a Windows drive is slow, so there only the usual names are tried. */
    if (!drive_of(here) && !str_eq(here, user_home()))
        add_children(roots, here);
    for (; strlen(here) > 1 && !str_eq(here, user_home()) && !str_eq(here, drive_of(here));
         here = path_parent(here)) {
        StrList names = STRLIST(".venv", "venv", "env", ".conda");
        FOR_EACH (const char *, name, names)
            if (folder_exists(path_join(here, *name)))
                add_if_environment(roots, path_join(here, *name));
        add_children(roots, path_join(here, ".pixi/envs"));
    }
}

static StrList seen_earlier(void)
{
    return str_split(state_file(SEEN_FILE) ? file_text(state_file(SEEN_FILE)) : NULL, "\n");
}

void note_environments_at_hand(const DistroFacts *distro)
{
    if (environment_is_apart(&distro->python.environment))
        strlist_add_once(&found_here, distro->python.environment.root);
    const char *here = os_real_path(".");
    if (here)
        add_of_project(&found_here, here);
    StrList seen = found_here.count > 0 ? seen_earlier() : (StrList){0};
    size_t count = seen.count;
    FOR_EACH (const char *, root, found_here)
        if (!str_has_control(*root))
            strlist_add_once(&seen, *root);
    if (seen.count == count)
        return;
    Buffer text = {0};
    FOR_EACH (const char *, root, seen)
        if (!is_seen_to_be_gone(*root, (StrList){0}))
            buffer_add_text(&text, str_format("%s\n", *root));
    state_file_write(SEEN_FILE, buffer_text(&text));
}

/* Hidden folders hold the caches and programs of tools, whose environments are not the user's. */
static bool is_worth_entering(const char *path)
{
    const char *name = path_name(path);
    if (*name == '.')
        return str_eq(name, ".pixi") && !str_eq(path_parent(path), user_home());
    return !strlist_has(STRLIST("node_modules", "site-packages", "__pycache__", "snap"), name) &&
           !str_eq(drive_of(path), path);
}

void search_thoroughly(void)
{
    is_thorough = true;
    StrList level = STRLIST("/opt", "/srv", "/data", "/workspace");
    if (*user_home() == '/')
        strlist_add(&level, user_home());
    size_t count = 0;
    for (int depth = 0; depth < DEEPEST; depth++) {
        StrList next = {0};
        FOR_EACH (const char *, folder, level) {
            StrList children = count < MOST_SEARCHED_FOLDERS ? children_of(*folder) : (StrList){0};
            count += children.count;
            FOR_EACH (const char *, child, children) {
                if (add_if_environment(&found_here, *child))
                    add_children(&found_here, path_join(*child, "envs"));
                else if (is_worth_entering(*child))
                    strlist_add(&next, *child);
            }
        }
        level = next;
    }
}

bool searches_thoroughly(void)
{
    return is_thorough;
}

static void add_sites(StrList *folders, const char *prefix)
{
    StrList paths = children_of(path_join(prefix, "lib"));
    FOR_EACH (const char *, path, paths)
        if (str_starts(path_name(*path), "python"))
            strlist_add(folders, *path);
}

StrList environment_candidates(const PythonFacts *python, StrList variables, StrList on_record)
{
    StrList all = seen_earlier();
    strlist_extend(&all, on_record);
    strlist_extend(&all, found_here);
    FOR_EACH (const Environment, other, python->others)
        strlist_add(&all, other->root);
    const char *active = str_or(python->environment.root, "/usr");
    if (environment_is_apart(&python->environment))
        strlist_add(&all, active);
    else if (!str_eq(active, "/usr")) /* What lies there is the distribution's own. */
        add_sites(&all, active);
    add_sites(&all, "/usr/local");
    add_sites(&all, path_join(user_home(), ".local"));
    if (str_starts(variable_in(variables, "PYTHONUSERBASE"), "/"))
        add_sites(&all, variable_in(variables, "PYTHONUSERBASE"));
    StrList collections = STRLIST("WORKON_HOME", "POETRY_VIRTUALENVS_PATH", "CONDA_ENVS_PATH");
    FOR_EACH (const char *, name, collections)
        if (str_starts(variable_in(variables, *name), "/"))
            add_children(&all, str_until(variable_in(variables, *name), ":"));
    strlist_sort(&all);
    StrList distinct = {0};
    for (size_t i = 0; i < all.count; i++)
        if (*all.items[i] == '/' && (i == 0 || !str_eq(all.items[i], all.items[i - 1])))
            strlist_add(&distinct, all.items[i]);
    return distinct;
}

Environment environment_or_site_at(const char *folder, const PythonFacts *python, const char **site)
{
    const char *version = str_after(path_name(folder), "python");
    if (str_eq(path_name(path_parent(folder)), "lib") && version_length(version) == 2) {
        *site = first_existing(folder, STRLIST("dist-packages", "site-packages"));
        return (Environment){.root = *site ? folder : NULL,
                             .kind = ENV_SYSTEM,
                             .python_version = version_major_minor(version)};
    }
    Environment environment = {0};
    FOR_EACH (const Environment, other, python->others)
        if (str_eq(other->root, folder))
            environment = *other;
    if (!environment.root)
        environment = environment_at(folder);
    *site = environment.root ? environment_site(&environment) : NULL;
    return environment;
}

StrList tool_commands(void)
{
    static const char *const homes[][2] = {{".local/share/pipx/venvs", "pipx install"},
                                           {".local/pipx/venvs", "pipx install"},
                                           {".local/share/uv/tools", "uv tool install"},
                                           {".pixi/envs", "pixi global install"}};
    StrList commands = {0};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        StrList names = os_subfolder_names(path_join(user_home(), homes[i][0]));
        FOR_EACH (const char *, name, names)
            if (is_plain_word(*name, "-._"))
                strlist_add(&commands, str_format("%s %s", homes[i][1], *name));
    }
    return commands;
}
