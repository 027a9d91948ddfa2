#include "shared/plan/package_commands.h"

#include "shared/base/quote.h"
#include "shared/data/milestones.h"
#include "shared/os/files.h"

#define CONDA_FORGE "https://conda.anaconda.org/conda-forge"
#define CONDA_FORGE_CN "https://mirrors.tuna.tsinghua.edu.cn/anaconda/cloud/conda-forge"
#define TORCH_INDEX_CN "https://mirror.sjtu.edu.cn/pytorch-wheels"

Recipe recipe_of_requirements(StrList requirements)
{
    Recipe recipe = {0};
    LIST_ADD(recipe.pip_installs)->requirements = requirements;
    return recipe;
}

bool recipe_needs_conda(const Recipe *recipe)
{
    return recipe->conda_packages.count > 0 && recipe->wheel_packages.count == 0;
}

PackageTarget package_target_of(const PythonFacts *python)
{
    PackageTarget target = {.root = python->environment.root,
                            .python = str_or(python->python, "python3"),
                            .sources = python->sources};
    if (python->environment.kind == ENV_UV && python->has_pip != SEEN_YES)
        target.uv = str_or(python->uv, "uv");
    else if (!str_empty(python->uv))
        target.uv = python->uv;
    return target;
}

const char *index_address(const PackageSources *sources, const char *address)
{
    const char *build = str_after(address, TORCH_INDEX);
    const char *base = str_or(sources->torch_index, sources->in_china ? TORCH_INDEX_CN : NULL);
    if (!build || !base)
        return address;
    return str_format("%s%s%s", base, str_ends(base, "/") ? "" : "/", build);
}

static StrList pip_start(const PackageTarget *target, const char *verb)
{
    return target->uv ? STRLIST(target->uv, "pip", verb, "--python", target->python)
                      : STRLIST(target->python, "-m", "pip", verb);
}

static void add_indexes(StrList *words, const PackageTarget *target, const PipInstall *install)
{
    const PackageSources *sources = &target->sources;
    if (sources->is_offline) {
        strlist_add(words, "--no-index");
        return;
    }
    const char *index = str_or(install->index, sources->in_china ? PYPI_CN : NULL);
    if (index)
        strlist_extend(words, STRLIST("--index-url", index_address(sources, index)));
    /* With uv, any index in the user's settings comes before that one, and has other builds. */
    if (target->uv && install->has_one_build)
        strlist_extend(words, STRLIST("--index", index_address(sources, index)));
    FOR_EACH (const char *, extra, install->extra_indexes)
        strlist_extend(words, STRLIST("--extra-index-url", index_address(sources, *extra)));
    if (install->links)
        strlist_extend(words, STRLIST("--find-links", install->links));
}

static StrList pip_asking(const PackageTarget *target, const char *verb, const PipInstall *install)
{
    StrList words = pip_start(target, verb);
    strlist_extend(&words, install->requirements);
    if (install->skips_dependencies)
        strlist_add(&words, "--no-deps");
    if (install->only_wheels)
        strlist_extend(&words, STRLIST("--only-binary", ":all:"));
    return words;
}

/* uv has no command to download, but an install elsewhere leaves everything in its cache. */
static StrList download_command(const PackageTarget *target, const PipInstall *install,
                                const char *folder)
{
    StrList words = pip_asking(target, target->uv ? "install" : "wheel", install);
    add_indexes(&words, target, install);
    strlist_extend(&words, STRLIST(target->uv ? "--target" : "--wheel-dir", folder));
    return words;
}

/* `downloads` is NULL unless download_command has run. */
static StrList install_command(const PackageTarget *target, const PipInstall *install,
                               const char *downloads)
{
    StrList words = pip_asking(target, "install", install);
    if (install->reinstalls)
        strlist_add(&words, "--force-reinstall");
    if (install->upgrades)
        strlist_add(&words, "--upgrade");
    if (downloads && !target->uv)
        strlist_extend(&words, STRLIST("--no-index", "--find-links", downloads));
    else
        add_indexes(&words, target, install);
    if (target->uv && (downloads || target->sources.is_offline))
        strlist_add(&words, "--offline");
    return words;
}

static StrList removal_command(const PackageTarget *target, StrList names)
{
    StrList words = pip_start(target, "uninstall");
    strlist_extend(&words, names);
    if (!target->uv)
        strlist_add(&words, "--yes");
    return words;
}

/* uv makes no wheel of a requirement. pip's cache would hand out a build for another setting. */
static StrList compile_command(const PackageTarget *target, const PipInstall *install)
{
    const Compilation *compilation = install->compilation;
    StrList words = STRLIST("wslcuda", "run", "--cuda", compilation->toolkit);
    if (target->root)
        strlist_extend(&words, STRLIST("--env", target->root));
    strlist_add(&words, "--");
    if (compilation->variables.count > 0)
        strlist_add(&words, "env");
    strlist_extend(&words, compilation->variables);
    PackageTarget with_pip = *target;
    with_pip.uv = NULL;
    strlist_extend(&words, pip_asking(&with_pip, "wheel", install));
    if (!compilation->is_isolated)
        strlist_add(&words, "--no-build-isolation");
    add_indexes(&words, &with_pip, install);
    strlist_extend(&words, STRLIST("--no-cache-dir", "--prefer-binary", "--find-links",
                                   compilation->folder, "--wheel-dir", compilation->folder));
    return words;
}

static void add_install(CommandList *commands, const PackageTarget *target,
                        const PipInstall *install, const char *downloads)
{
    if (install->compilation)
        *LIST_ADD(*commands) = compile_command(target, install);
    if (install->displaces.count > 0)
        *LIST_ADD(*commands) = removal_command(target, install->displaces);
    if (!install->compilation) {
        *LIST_ADD(*commands) =
            install_command(target, install, install->is_late ? NULL : downloads);
        return;
    }
    StrList words = pip_asking(target, "install", install);
    strlist_extend(&words, STRLIST("--force-reinstall", "--no-index", "--find-links",
                                   install->compilation->folder));
    *LIST_ADD(*commands) = words;
}

/* An install by itself has all its downloads before it replaces a package of the same name. */
CommandList pip_commands(const PackageTarget *target, const Recipe *recipe)
{
    LIST(PipInstall) installs = {0};
    FOR_EACH (const PipInstall, install, recipe->pip_installs)
        *LIST_ADD(installs) = *install;
    if (installs.count > 0) {
        StrList *last = &installs.items[installs.count - 1].requirements;
        *last = strlist_from(last->items, last->count);
        strlist_extend(last, recipe->wheel_packages);
    }
    CommandList commands = {0};
    const char *downloads = NULL;
    if (recipe->removals.count > 0) {
        downloads = path_join(target->root, DOWNLOADS_FOLDER);
        FOR_EACH (const PipInstall, install, installs)
            if (!install->is_late)
                *LIST_ADD(commands) = download_command(target, install, downloads);
        *LIST_ADD(commands) = removal_command(target, recipe->removals);
    }
    FOR_EACH (const PipInstall, install, installs)
        add_install(&commands, target, install, downloads);
    return commands;
}

#define NEW_ENOUGH_PIP "pip>=" OLDEST_PIP_FOR_TORCH_INDEX

StrList pip_upgrade_command(const PackageTarget *target)
{
    return install_command(target, &(PipInstall){.requirements = STRLIST(NEW_ENOUGH_PIP)}, NULL);
}

bool command_upgrades_pip(StrList words)
{
    return strlist_has(words, NEW_ENOUGH_PIP);
}

bool command_is_uv_pip(StrList words)
{
    return words.count > 1 && str_eq(words.items[1], "pip");
}

const char *conda_forge_address(const PackageSources *sources)
{
    return str_or(sources->conda_channel, sources->in_china ? CONDA_FORGE_CN : CONDA_FORGE);
}

StrList conda_command(const PackageTarget *target, const char *verb, StrList packages,
                      StrList channels)
{
    StrList words = STRLIST(target->conda, verb);
    bool is_path = str_contains(target->root, "/") || path_is_windows_absolute(target->root);
    /* With --yes, conda would replace a user's environment of that name unasked. */
    strlist_extend(&words, is_path ? STRLIST("--yes", "--prefix", target->root)
                                   : STRLIST("--name", target->root));
    /* By its name, conda-forge follows the user's own .condarc. Anaconda's channels, whose terms
     * a fresh Miniconda stops to ask about, are never used. */
    const char *forge = conda_forge_address(&target->sources);
    strlist_extend(&words, STRLIST("--override-channels", "--channel",
                                   str_eq(forge, CONDA_FORGE) ? "conda-forge" : forge));
    if (target->sources.is_offline)
        strlist_add(&words, "--offline");
    strlist_extend(&words, packages);
    FOR_EACH (const char *, channel, channels)
        strlist_extend(&words, STRLIST("--channel", *channel));
    return words;
}

StrList uv_venv_command(const PackageTarget *target, const char *python_version, bool is_bare)
{
    StrList words = STRLIST(target->uv, "venv", "--no-project", "--python", python_version);
    /* uv's own Pythons bring their headers. */
    if (!is_bare)
        strlist_extend(&words, STRLIST("--seed", "--python-preference", "only-managed"));
    strlist_add(&words, target->root);
    if (target->sources.is_offline)
        strlist_add(&words, "--offline");
    return words;
}

static const char *word_to_paste(const char *word)
{
    const char *below_home = str_after(word, "~/");
    return below_home ? str_format("~/%s", quote_posix(below_home)) : quote_posix(word);
}

const char *command_to_paste(StrList words)
{
    return quote_all(words, word_to_paste);
}

const char *command_for_powershell(StrList words)
{
    const char *line = quote_all(words, quote_powershell);
    /* A program's path in quotes would only be printed. */
    return *line == '\'' ? str_format("& %s", line) : line;
}
