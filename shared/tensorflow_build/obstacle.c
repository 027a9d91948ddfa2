#include "shared/tensorflow_build/obstacle.h"

#include "shared/plan/package_commands.h"

#define MINIFORGE                                                                                  \
    "https://github.com/conda-forge/miniforge/releases/latest/download/Miniforge3-Linux-x86_64.sh"

TensorflowChoices choices_of(const Subject *subject)
{
    return tensorflow_choices(subject->host_is_live ? subject->host : NULL, subject->distro);
}

void obstacle(Finding *finding, Status status, const char *format, ...)
{
    Finding before = *finding;
    va_list arguments;
    va_start(arguments, format);
    flag(finding, status, str_vformat(format, arguments));
    va_end(arguments);
    finding->advice = before.advice;
    finding->advised = before.advised;
}

const char *advise_getting_conda(const Subject *subject, Finding *finding)
{
    const char *conda = subject->distro->build.conda;
    if (!str_empty(conda))
        return conda;
    advise_command(finding, IN_DISTRO, "curl -fL -o ~/miniforge.sh " MINIFORGE);
    advise_command(finding, IN_DISTRO,
                   "bash ~/miniforge.sh -b -p ~/miniforge3 && rm ~/miniforge.sh");
    return "~/miniforge3/bin/conda";
}

void advise_getting_tools(const Subject *subject, Finding *finding, const char *apt_packages,
                          const char *conda_packages)
{
    const DistroFacts *distro = subject->distro;
    /* Whoever has WSL has sudo. On a server that is the exception. */
    if (apt_packages && distro->build.has_apt && distro->platform != PLATFORM_LINUX) {
        advise_command(finding, IN_DISTRO, "sudo apt-get update");
        advise_command(finding, IN_DISTRO, "sudo apt-get install --yes %s", apt_packages);
        return;
    }
    PackageTarget target = {.root = "~/" OWN_BUILD_TOOLS,
                            .conda = advise_getting_conda(subject, finding),
                            .sources = distro->python.sources};
    StrList words = conda_command(&target, "create", str_split(conda_packages, " "), (StrList){0});
    /* The verb follows the program. An earlier line of the same advice may have made the folder,
     * which create would empty. */
    advise_command(finding, IN_DISTRO,
                   "%s \"$(test -d ~/" OWN_BUILD_TOOLS " && echo install || echo create)\" %s",
                   command_to_paste(STRLIST(target.conda)),
                   command_to_paste((StrList){words.items + 2, words.count - 2}));
}
