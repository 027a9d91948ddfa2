#include "shared/cli/cli.h"

#include "shared/binary/pe.h"
#include "shared/checks/software/single_file.h"
#include "shared/cli/pass_on.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/handshake/peer.h"
#include "shared/os/files.h"
#include "shared/report/inspection.h"
#include "shared/scan/records.h"
#include "shared/side.h"
#include "shared/software/named_file.h"
#include "shared/software/software.h"

static ExitCode show(const Invocation *invocation, const char *path, const LoadedCode *code,
                     const Finding *finding)
{
    if (has_option(invocation, OPTION_JSON))
        print_json(inspection_to_json(path, code, finding));
    else
        inspection_print(path, code, finding);
    return finding->status == STATUS_FAIL ? EXIT_CHECK_FAILED : EXIT_DONE;
}

/* What the file itself tells, where there is no Windows to load it on. */
static ExitCode describe_windows_binary(const Invocation *invocation, const char *path)
{
    Bytes content = os_map_file(path);
    BinaryFile file = pe_read(content);
    KernelFile kernels = {.path = path, .is_essential = true};
    LoadedCode code = {.for_cuda = seen_if(binary_has_gpu_code(&file))};
    if (!pe_kernels(content, FATBIN_WHOLE, &kernels.groups))
        strlist_add(&code.unreadable, path);
    else if (kernels.groups.count > 0)
        *LIST_ADD(code.kernels) = kernels;
    os_unmap_file(content);
    FOR_EACH (const char *, name, file.needed)
        code.cuda = str_or(code.cuda, cuda_major_of_library(*name));
    Finding finding = {.id = "inspect"};
    if (file.needed.count > 0)
        note(&finding, TR("It imports %s."), str_join(file.needed, ", "));
    if (file.delayed.count > 0)
        note(&finding, TR("At their first use, it also loads %s."), str_join(file.delayed, ", "));
    if (code.unreadable.count > 0)
        note(&finding, "%s", TR("Its GPU code could not be read."));
    skip(&finding, TR("%s is for Windows. Whether it runs is told by wslcuda inspect there."),
         path_name(path));
    return show(invocation, path, &code, &finding);
}

static ExitCode inspect_from_linux(const Invocation *invocation, const char *path)
{
    const WindowsPeer *windows = side_windows_peer();
    const char *there = windows && !windows->obstacle() ? windows->translate_path(path) : NULL;
    if (!there)
        return describe_windows_binary(invocation, path);
    Invocation passed = *invocation;
    passed.operands = STRLIST(there);
    return pass_for_windows_itself(&passed, false);
}

/* wslcuda.exe comes here only with what is meant as one of Windows' own binaries. */
ExitCode command_inspect(const Invocation *invocation)
{
    StatusScope scope = {.local = true,
                         .environment = option_value(invocation, OPTION_ENV),
                         .of_windows = side_is_windows};
    Facts facts = {0};
    Error error = side_gather_facts(&scope, &facts);
    if (error)
        return exit_with(error);
    const DistroHalf *half = facts.distros.items;
    const char *path =
        named_file_path(invocation->operands.items[0], surroundings_of(&half->facts).search_path);
    error = why_no_binary(path);
    if (!error && targets_windows(invocation) && !file_is_for_windows(path))
        error = str_format(TR("%s is not for Windows. Leave out --os windows."), path);
    if (!error && !side_is_windows && file_is_for_windows(path))
        return inspect_from_linux(invocation, path);
    error = str_or(half->facts.python.error, error);
    if (error)
        return exit_with(error_refused(error));
    LoadedCode code = probe_binary(&half->facts, path);
    Finding finding = judge_file(&facts, half, path, &code);
    if (is_problem(finding.status)) {
        find_lines_behind(&half->facts, code.libraries);
        finding = judge_file(&facts, half, path, &code);
    }
    return show(invocation, path, &code, &finding);
}
