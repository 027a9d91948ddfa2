#include "shared/install/compiling.h"

#include "shared/install/builder.h"
#include "shared/os/files.h"
#include "shared/plan/company.h"
#include "shared/python/environment.h"
#include "shared/tools/tools.h"
#include "wsl/compile/machine.h"
#include "wsl/os/linux.h"

/* Only the distro's own Python comes without its headers. */
static bool lacks_python_headers(const Environment *existing, const char *version)
{
    const char *python = existing ? environment_python(existing) : python_for_venvs(version);
    const char *program = python ? os_real_path(python) : NULL;
    return str_starts(program, "/usr/bin/") &&
           !file_exists(str_format("/usr/include/python%s/Python.h", version));
}

static StrList lacking_packages(const InstallRequest *request, const Environment *existing,
                                const VersionPlan *plan, bool needs_headers)
{
    StrList lacking = {0};
    if (!find_tool("g++") && !os_find_program("g++", build_search_path(request->distro)))
        strlist_add(&lacking, "build-essential");
    if (needs_headers && lacks_python_headers(existing, plan->python))
        strlist_add(&lacking, str_format("python%s-dev", plan->python));
    return lacking;
}

static Error check_host_compiler(InstallRequest *request, const Environment *existing,
                                 const VersionPlan *plan)
{
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        bool is_compiled = choice->build->is_compiled && !choice->is_kept;
        if (!is_compiled && !package_run_time_tool(choice, "c_compiler"))
            continue;
        StrList lacking = lacking_packages(request, existing, plan, known_base(choice->known));
        if (lacking.count == 0)
            continue;
        const char *text = str_format(
            is_compiled ? TR("%s cannot be compiled yet. First run: sudo apt-get install %s")
                        : TR("%s compiles code as it runs, so also run: sudo apt-get install %s"),
            choice->known->title, str_join(lacking, " "));
        if (is_compiled && !request->is_dry_run)
            return text;
        strlist_add(&request->notes, text);
        break;
    }
    return NULL;
}

Error plan_compilers(InstallRequest *request, const Environment *existing, VersionPlan *plan,
                     Steps *steps)
{
    Error error = check_host_compiler(request, existing, plan);
    if (error || !plan->toolkit || plan->toolkit_root)
        return error;
    InstallRequest *own = mem_copy(request, sizeof *request);
    own->wishes = (Wishes){.cuda = {.is_wanted = true, .version = plan->toolkit}};
    own->environment = NULL;
    own->own_files = own->notes = (StrList){0};
    own->leaves_selection = true;
    own->source.uses_no_network = request->is_dry_run;
    strlist_add(
        &request->notes,
        str_format(TR("That takes the compiler of CUDA %s, so this comes first."), plan->toolkit));
    error = install_toolkit(own, steps);
    strlist_extend(&request->notes, own->notes);
    plan->toolkit_root = own->toolkit;
    return error;
}
