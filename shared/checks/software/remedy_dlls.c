/* The remedies for Windows itself, where `fix` does not work and no library path serves Python. */
#include "shared/checks/software/remedies.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"

bool judged_is_on_windows(const Judging *judging)
{
    return half_is_windows(judging->subject->half);
}

bool advise_on_system_dll(const Judging *judging, const char *name)
{
    Finding *finding = judging->finding;
    const SystemDll *row = system_dll_of(name);
    if (row) {
        advise(finding, TR("Install the current %s."), row->title);
        advise_program(finding, STRLIST("winget", "install", "--exact", "--id", row->winget_id));
    } else if (!str_eq_nocase(name, ZLIB_OF_CUDNN)) {
        return false;
    } else if (judged_python(judging)->environment.kind == ENV_CONDA) {
        advise(finding, "%s", TR("Its cuDNN needs that DLL, and does not bring it."));
        advise_conda(judging, STRLIST("libzlib-wapi"));
    } else {
        advise(finding, "%s", TR("Its cuDNN needs that DLL, and does not bring it."));
        advise(finding, "%s", TR("A later cuDNN of the same major has it built in."));
        advise_action(
            finding,
            action_install(
                str_format("cudnn=%lld", version_part(LIKELY_FIRST_CUDNN_WITH_ZLIBWAPI, 0)), NULL));
    }
    return true;
}

bool advise_install_with_dlls(const Judging *judging)
{
    const ScannedPackage *package = judging->package;
    const KnownPackage *known = package ? known_package_of(package->name) : NULL;
    const PythonFacts *python = judged_python(judging);
    if (judging->worst != STATUS_FAIL || !known || !known->builds->source || package->from_conda ||
        !package_is_of_environment(python, package->site))
        return false;
    advise(
        judging->finding, "%s",
        TR("This gives the environment the DLLs that it needs, and changes nothing outside it."));
    advise_action(judging->finding, action_install(known->name, python->environment.root));
    return true;
}

static const Toolkit *toolkit_with(const Judging *judging, StrList folders)
{
    FOR_EACH (const Toolkit, toolkit, judging->subject->distro->toolkits.found)
        if (path_relative(toolkit->root, folders.items[0]) && !str_empty(toolkit->version))
            return toolkit;
    return NULL;
}

void advise_on_unreachable_dlls(const Judging *judging, StrList folders)
{
    Finding *finding = judging->finding;
    const Environment *environment = &judged_python(judging)->environment;
    const Toolkit *toolkit = toolkit_with(judging, folders);
    if (!judging->framework && !judging->package && !str_ends(judging->name, ".pyd")) {
        advise(finding, "%s", TR("Put them on PATH in the terminal that starts it."));
        advise_command(finding, ON_WINDOWS, "$env:Path = %s + $env:Path",
                       quote_powershell_text(str_format("%s;", str_join(folders, ";"))));
        return;
    }
    advise(finding, TR("They are in %s, where this Python does not look."),
           str_join(folders, ", "));
    if (toolkit && environment_is_apart(environment)) {
        advise(finding, "%s", TR("Give that toolkit to this environment alone."));
        advise_wslcuda(finding, ON_WINDOWS, "use cuda=%s --os windows --env %s", toolkit->version,
                       quote_powershell(environment->root));
    } else if (judging->framework && environment_is_apart(environment)) {
        const char *version = python_framework(judged_python(judging), judging->framework)->version;
        advise_action(finding, action_install(str_format("%s=%s", judging->framework->name,
                                                         version_major_minor(version)),
                                              environment->root));
    } else if (!advise_install_with_dlls(judging)) {
        advise(finding, "%s",
               TR("Before the import, give each folder to os.add_dll_directory and put it in front "
                  "of os.environ[\"PATH\"]."));
    }
}

void advise_on_cuda_path(const Judging *judging)
{
    const Toolkit *toolkit = toolkit_in_use(&judging->subject->distro->toolkits);
    if (toolkit && !str_empty(toolkit->version) &&
        !path_relative(toolkit->root, judging->code.missing_folders.items[0])) {
        advise(judging->finding, "%s",
               TR("Make CUDA_PATH name a toolkit that is there, then open a new terminal."));
        advise_wslcuda(judging->finding, ON_WINDOWS, "use cuda=%s --os windows", toolkit->version);
        return;
    }
    advise(judging->finding, "%s",
           TR("Remove CUDA_PATH, also under \"Edit the system environment variables\"."));
    advise_command(judging->finding, ON_WINDOWS, "Remove-Item Env:CUDA_PATH");
}
