#include "shared/plan/project_commands.h"

#include "shared/os/files.h"

#define PIXI_PLATFORM "linux-64"

bool demand_is_empty(const Demand *demand)
{
    return demand->limits.count + demand->requirements.count + demand->builds.count +
               demand->pages.count ==
           0;
}

static const char *requirement_of(const IndexedPackage *build)
{
    return build->version ? str_format("%s==%s", build->name, build->version) : build->name;
}

StrList demand_words(const Demand *demand, const PackageSources *sources)
{
    StrList words = {0};
    StrList pages = {0};
    strlist_extend(&pages, demand->pages);
    FOR_EACH (const IndexedPackage, build, demand->builds) {
        strlist_add(&words, requirement_of(build));
        strlist_add_once(&pages, str_format("%s/%s/", build->index, build->name));
    }
    strlist_extend(&words, demand->requirements);
    FOR_EACH (const char *, page, pages)
        if (!sources->is_offline)
            strlist_extend(&words, STRLIST("--find-links", index_address(sources, *page)));
    return words;
}

StrList pip_install_command(const PackageTarget *target, StrList words)
{
    Recipe recipe = recipe_of_requirements(words);
    return pip_commands(target, &recipe).items[0];
}

StrList pip_question_command(const PackageTarget *target, StrList words, PipQuestion question)
{
    StrList command = pip_install_command(target, words);
    strlist_add(&command, "--dry-run");
    if (question.limits_file)
        strlist_extend(&command, STRLIST("--constraint", question.limits_file));
    if (question.empty)
        strlist_extend(&command, STRLIST("--target", question.empty));
    if (!target->uv)
        strlist_extend(&command, STRLIST("--report", question.report));
    else if (question.empty)
        strlist_extend(&command, STRLIST("--python-version", question.python));
    return command;
}

StrList pip_borrow_command(const PackageTarget *target, const char *folder)
{
    return pip_install_command(target, STRLIST("pip", "--no-compile", "--target", folder));
}

static StrList uv_start(const ManagedProject *project, StrList before, const char *verb)
{
    StrList words = {0};
    strlist_extend(&words, before);
    strlist_extend(&words,
                   STRLIST(project->tool, verb, "--project", path_parent(project->manifest)));
    if (project->python)
        strlist_extend(&words, STRLIST("--python", project->python));
    if (project->sources.is_offline)
        strlist_add(&words, "--offline");
    return words;
}

/* uv would write an index from the user's variables into the manifest. */
static StrList uv_add_start(const ManagedProject *project)
{
    StrList words = uv_start(project,
                             STRLIST("env", "-u", "UV_INDEX", "-u", "UV_DEFAULT_INDEX", "-u",
                                     "UV_INDEX_URL", "-u", "UV_EXTRA_INDEX_URL"),
                             "add");
    strlist_add(&words, "--frozen");
    return words;
}

ManifestChange uv_project_change(const ManagedProject *project, const char *manifest,
                                 const Demand *demand)
{
    ManifestChange change = {.text = ""};
    StrList lock = uv_start(project, (StrList){0}, "lock");
    FOR_EACH (const char *, limit, demand->limits)
        strlist_extend(&lock, STRLIST("--upgrade-package", *limit));
    FOR_EACH (const IndexedPackage, build, demand->builds) {
        const char *name = str_format("pytorch-%s", path_name(build->index));
        const char *address = index_address(&project->sources, build->index);
        /* `uv add` has no option for "explicit", without which every package would come from it. */
        if (!str_contains(manifest, name) && !str_contains(change.text, name))
            change.text = str_format("%s\n[[tool.uv.index]]\nname = \"%s\"\nurl = \"%s\"\n"
                                     "explicit = true\n",
                                     change.text, name, address);
        StrList add = uv_add_start(project);
        strlist_extend(&add, STRLIST("--index", str_format("%s=%s", name, address), build->name));
        *LIST_ADD(change.commands) = add;
        strlist_extend(&lock, STRLIST("--upgrade-package", requirement_of(build)));
    }
    /* With a marker it gets a line of its own, and the project's own line stays. */
    FOR_EACH (const char *, requirement, demand->requirements) {
        StrList add = uv_add_start(project);
        strlist_add(&add, str_format("%s; sys_platform == 'linux'", *requirement));
        *LIST_ADD(change.commands) = add;
    }
    *LIST_ADD(change.commands) = lock;
    return change;
}

StrList uv_sync_command(const ManagedProject *project, const char *root, bool only_asks)
{
    StrList before = {0};
    if (!str_eq(root, path_join(path_parent(project->manifest), ".venv")))
        before = STRLIST("env", str_format("UV_PROJECT_ENVIRONMENT=%s", root));
    StrList words = uv_start(project, before, "sync");
    strlist_extend(&words, STRLIST("--frozen", only_asks ? "--dry-run" : "--inexact"));
    return words;
}

static StrList pixi_command(const ManagedProject *project, StrList words)
{
    StrList command = STRLIST(project->tool);
    strlist_extend(&command, words);
    strlist_extend(&command, STRLIST("--manifest-path", project->manifest));
    return command;
}

static StrList pixi_add_command(const ManagedProject *project, StrList words)
{
    StrList add = STRLIST("add", "--no-install", "--platform", PIXI_PLATFORM);
    strlist_extend(&add, words);
    return pixi_command(project, add);
}

ManifestChange pixi_project_change(const ManagedProject *project, StrList specs, const char *cuda,
                                   const Demand *demand)
{
    ManifestChange change = {.text = ""};
    const char *table = str_ends(project->manifest, "pyproject.toml") ? "tool.pixi." : "";
    /* `pixi add` has no option for a package's index. */
    FOR_EACH (const IndexedPackage, build, demand->builds)
        change.text =
            str_format("%s\n[%starget." PIXI_PLATFORM ".pypi-dependencies.%s]\n"
                       "version = \"%s%s\"\nindex = \"%s\"\n",
                       change.text, table, build->name, build->version ? "==" : "*",
                       str_or(build->version, ""), index_address(&project->sources, build->index));
    if (cuda)
        *LIST_ADD(change.commands) =
            pixi_command(project, STRLIST("workspace", "system-requirements", "add", "cuda", cuda));
    if (specs.count > 0)
        *LIST_ADD(change.commands) = pixi_add_command(project, specs);
    StrList of_pip = STRLIST("--pypi");
    strlist_extend(&of_pip, demand->requirements);
    if (of_pip.count > 1)
        *LIST_ADD(change.commands) = pixi_add_command(project, of_pip);
    *LIST_ADD(change.commands) = pixi_command(project, STRLIST("lock"));
    return change;
}

StrList pixi_list_command(const ManagedProject *project)
{
    return pixi_command(project, STRLIST("list", "--json", "--frozen"));
}

StrList pixi_install_command(const ManagedProject *project)
{
    return pixi_command(project, STRLIST("install", "--frozen"));
}

StrList conda_file_command(const PackageTarget *target, const char *verb, const char *file,
                           StrList specs, const char *cuda)
{
    const char *forge = conda_forge_address(&target->sources);
    StrList words = STRLIST("env", str_format("MAMBA_DEFAULT_CHANNELS=%s", forge));
    /* A mirror of conda-forge has the other channels beside it. */
    if (!str_eq(forge, conda_forge_address(&(PackageSources){0})))
        strlist_add(&words, str_format("MAMBA_CHANNEL_ALIAS=%s", path_parent(forge)));
    if (!str_empty(cuda))
        strlist_add(&words, str_format("CONDA_OVERRIDE_CUDA=%s", cuda));
    strlist_extend(&words, STRLIST(target->conda, verb, "--yes", "--prefix", target->root));
    if (target->sources.is_offline)
        strlist_add(&words, "--offline");
    strlist_extend(&words, specs);
    strlist_extend(&words, STRLIST("--file", file));
    return words;
}

StrList conda_question_command(StrList command)
{
    StrList words = strlist_from(command.items, command.count);
    strlist_extend(&words, STRLIST("--dry-run", "--json"));
    return words;
}

StrList conda_settings_command(const char *micromamba, const char *file)
{
    return STRLIST(micromamba, "create", "--file", file, "--debug", "--print-config-only");
}
