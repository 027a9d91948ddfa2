/* Finds the frameworks, and what would stand in their way beside their binaries. */
#include "shared/software/software.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/packages.h"

/* Python puts the current folder ahead of every installed package. */
static const char *find_shadow(const Surroundings *around, const GpuPackage *descriptor,
                               const Framework *framework)
{
    const char *module = descriptor->name;
    StrList folders = path_list_items(variable_in(around->variables, "PYTHONPATH"));
    if (around->shell->folder)
        strlist_add(&folders, around->shell->folder);
    FOR_EACH (const char *, folder, folders) {
        const char *file = first_existing(
            *folder, STRLIST(str_format("%s/__init__.py", module), str_format("%s.py", module)));
        if (file && !file_is_same(path_parent(file), framework->folder))
            return file;
    }
    return NULL;
}

Framework probe_framework(Surroundings *around, const GpuPackage *descriptor)
{
    const PythonFacts *python = around->python;
    StrList sites = {0};
    /* A source tree on PYTHONPATH has no record, and is no installation. */
    FOR_EACH (const char *, site, python->sites)
        if (!first_existing(*site, STRLIST("setup.py", "WORKSPACE")))
            strlist_add(&sites, *site);
    Framework framework = framework_read(descriptor, sites, python->packages);
    if (!framework.folder)
        return framework;
    framework.shadowed_by = find_shadow(around, descriptor, &framework);
    if (framework.for_cuda != SEEN_YES || str_empty(framework.cuda))
        return framework;
    if (descriptor->uses_xla)
        probe_xla_files(around, descriptor, &framework);
    return framework;
}
