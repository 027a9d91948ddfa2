#include "shared/plan/pin_commands.h"

StrList pip_pins_command(const PackageTarget *target, const PinSource *source, StrList pins)
{
    PackageTarget asked = *target;
    asked.sources.is_offline |= source->needs_no_network;
    asked.sources.in_china &= !source->links;
    Recipe recipe = recipe_of_requirements(pins);
    PipInstall *install = recipe.pip_installs.items;
    /* The pins are whole, and may be of packages that disagree with each other. */
    install->skips_dependencies = true;
    install->index = source->index;
    /* That takes the place of the extra indexes in the tool's own settings. */
    if (source->is_private && source->index)
        strlist_add(&install->extra_indexes, source->index);
    FOR_EACH (const char *, index, source->ahead)
        strlist_add_once(&install->extra_indexes, *index);
    StrList words = pip_commands(&asked, &recipe).items[0];
    if (source->links && !asked.sources.is_offline)
        strlist_add(&words, "--no-index");
    if (source->links)
        strlist_extend(&words, STRLIST("--find-links", source->links));
    /* uv stops at the first index that knows a name, and PyTorch's has old copies of many. */
    if (target->uv && !source->links && !asked.sources.is_offline)
        strlist_extend(&words,
                       STRLIST("--index-strategy", source->is_private || source->ahead.count > 0
                                                       ? "first-index"
                                                       : "unsafe-first-match"));
    if (source->builds_in_place)
        strlist_add(&words, "--no-build-isolation");
    FOR_EACH (const char *, host, source->trusted_hosts)
        strlist_extend(&words, STRLIST("--trusted-host", *host));
    return words;
}

StrList pip_from_wheel_command(const PackageTarget *target, const char *wheel,
                               const PinSource *source, StrList pins)
{
    enum { WORDS_THAT_START_PIP = 3 };
    PackageTarget of_pip = *target;
    of_pip.uv = NULL;
    StrList usual = pip_pins_command(&of_pip, source, pins);
    StrList words = STRLIST(target->python, str_format("%s/pip", wheel));
    strlist_extend(
        &words, (StrList){usual.items + WORDS_THAT_START_PIP, usual.count - WORDS_THAT_START_PIP});
    return words;
}

static const char *verb_of(CondaJob job)
{
    return job == CONDA_CREATE ? "create" : "install";
}

StrList conda_pins_command(const PackageTarget *target, CondaJob job, StrList pins,
                           StrList channels, bool is_trial)
{
    StrList words = conda_command(target, verb_of(job), pins, channels);
    if (job == CONDA_ADD)
        strlist_add(&words, "--freeze-installed");
    if (is_trial)
        strlist_extend(&words, STRLIST("--dry-run", "--quiet"));
    return words;
}

StrList conda_files_command(const PackageTarget *target, CondaJob job, const char *list)
{
    PackageTarget offline = *target;
    offline.sources.is_offline = true;
    return conda_command(&offline, verb_of(job), STRLIST("--file", list), (StrList){0});
}

StrList bare_venv_command(const PackageTarget *target, const char *python)
{
    if (!target->uv)
        return STRLIST(python, "-m", "venv", "--without-pip", target->root);
    PackageTarget offline = *target;
    offline.sources.is_offline = true;
    StrList words = uv_venv_command(&offline, python, true);
    /* Its Python may lie in it already. */
    strlist_add(&words, "--allow-existing");
    return words;
}
