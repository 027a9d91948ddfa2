#include "shared/cli/cli.h"

#include "shared/checks/software/single_file.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/report/inspection.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "wsl/os/linux.h"
#include "wsl/probe/blame.h"
#include "wsl/probe/software.h"

#include <unistd.h>

/* A bare name that is no file here may be a program on PATH. */
static const char *find_file(const char *typed, const ShellFacts *shell)
{
    const char *path = full_path_of_typed(typed);
    if (file_exists(path) || str_contains(typed, "/"))
        return path;
    return str_or(os_find_program(typed, linux_search_path(shell->variables)), path);
}

static Error why_no_binary(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return cannot_read(path, failed_look(LOOK_AT_CONTENT, path));
    if (!S_ISREG(status.st_mode))
        return str_format(TR("%s is no file. Name a program or a library."), path);
    ElfFile elf = elf_read(path);
    if (elf.state == ELF_FOREIGN)
        return str_format(TR("%s is built for another processor than x86-64."), path);
    if (elf.state == ELF_USABLE)
        return elf.is_garbled ? str_format(TR("%s is cut or garbled, so nothing is known of it. "
                                              "Download or copy it again."),
                                           path)
                              : NULL;
    Bytes start = bytes_of("");
    os_read_past(path, 0, &start);
    if (str_starts(start.data, "#!"))
        return str_format(TR("%s is a script. Name the program or library that it starts; a Python "
                             "environment is judged by wslcuda status."),
                          path);
    if (str_starts(start.data, "MZ"))
        return str_format(TR("%s is for Windows, and inspect reads only Linux's binaries."), path);
    return str_format(TR("%s is no program or library."), path);
}

ExitCode command_inspect(const Invocation *invocation)
{
    StatusScope scope = {.local = true, .environment = option_value(invocation, OPTION_ENV)};
    Facts facts = {0};
    Error error = side_gather_facts(&scope, &facts);
    if (error)
        return exit_with(error);
    const DistroHalf *half = facts.distros.items;
    const char *path = find_file(invocation->operands.items[0], &half->facts.shell);
    error = str_or(half->facts.python.error, why_no_binary(path));
    if (error)
        return exit_with(error_refused(error));
    LoadedCode code = probe_binary(&half->facts, path);
    Finding finding = judge_file(&facts, half, path, &code);
    if (is_problem(finding.status)) {
        blame_lines_of_libraries(&half->facts, code.libraries, SHELL_OF_CALLER,
                                 settings_load(side_state_folder()).probe_timeout);
        finding = judge_file(&facts, half, path, &code);
    }
    if (has_option(invocation, OPTION_JSON))
        print_json(inspection_to_json(path, &code, &finding));
    else
        inspection_print(path, &code, &finding);
    return finding.status == STATUS_FAIL ? EXIT_CHECK_FAILED : EXIT_DONE;
}
