#include "checks/checks.h"

#include "checks/software/software.h"

static void advise_on_pointer(Finding *finding, const ToolkitPointer *pointer, const Toolkit *used)
{
    const char *origin = origin_text(&pointer->origin);
    if (str_eq(pointer->variable, "LD_LIBRARY_PATH"))
        advise(finding,
               TR("Take %s off LD_LIBRARY_PATH, or choose that toolkit for PATH and CUDA_HOME as "
                  "well."),
               pointer->value);
    else if (used->layout == LAYOUT_CONDA)
        advise(finding,
               TR("For this environment, set %s to %s. This matters only when you compile."),
               pointer->variable, used->root);
    else
        advise(finding, TR("Set %s to %s."), pointer->variable, used->root);
    if (origin)
        advise(finding, TR("It is set in %s."), origin);
    else
        advise(finding, "%s", TR("No start-up file was seen to set it."));
}

static void judge_pointer(const Subject *subject, Finding *finding, const ToolkitPointer *pointer,
                          const Toolkit *used)
{
    const Toolkit *named = toolkit_at(&subject->distro->toolkits, pointer->root);
    if (named == used ||
        (named && !str_empty(used->version) && str_eq(named->version, used->version)))
        return;
    const char *summary =
        named ? str_format(TR("%s names %s, but the nvcc in use is %s."), pointer->variable,
                           toolkit_text(named), toolkit_text(used))
              : str_format(TR("%s is %s, which holds no toolkit."), pointer->variable,
                           pointer->value);
    if (named && used->is_dependency) {
        note(finding, "%s", summary);
        return;
    }
    if (!str_eq(pointer->variable, "LD_LIBRARY_PATH"))
        offer_if_named(finding,
                       (Repair){.kind = used->layout == LAYOUT_CONDA ? REPAIR_SET_FOR_ENVIRONMENT
                                                                     : REPAIR_SET_FOR_USER,
                                .name = pointer->variable,
                                .value = used->root});
    else if (origin_text(&pointer->origin))
        offer_if_named(finding, (Repair){.kind = REPAIR_UNLIST,
                                         .name = pointer->variable,
                                         .value = pointer->value,
                                         .origin = pointer->origin});
    if (flag(finding, STATUS_WARN, summary))
        advise_on_pointer(finding, pointer, used);
}

/* An environment's own libraries on the library path are there for its framework. */
static const ToolkitPointer *first_toolkit_on_library_path(const ToolkitFacts *toolkits)
{
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers) {
        const Toolkit *named = toolkit_at(toolkits, pointer->root);
        if (str_eq(pointer->variable, "LD_LIBRARY_PATH") && named &&
            named->layout != LAYOUT_CONDA && named->layout != LAYOUT_WHEELS)
            return pointer;
    }
    return NULL;
}

static void judge_nvcc(const Subject *subject, Finding *finding, const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const ToolkitPointer *nvcc = toolkit_pointer(toolkits, "PATH");
    if (!nvcc) {
        warn(finding, TR("nvcc is not on PATH, although there is %s."), toolkit_text(used));
        advise(finding, "%s", TR("Add it, then open a new terminal."));
        remedy_select(subject, finding, used);
    } else if (toolkits->nvcc_is_stray_link) {
        warn(finding,
             TR("%s is a link to nvcc, and started through a link nvcc misses its own headers."),
             nvcc->value);
        advise(finding, "%s",
               TR("Put the toolkit's own bin first on PATH, then open a new terminal."));
        remedy_select(subject, finding, used);
    } else if (origin_text(&nvcc->origin)) {
        note(finding, TR("%s gets onto PATH in %s."), nvcc->value, origin_text(&nvcc->origin));
    }
}

void check_toolkit_path(const Subject *subject, Finding *finding)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const Toolkit *used = toolkit_in_use(toolkits);
    if (!subject->distro->shell.known) {
        skip(finding, TR("Your terminal's settings are not known. %s"),
             subject->distro->shell.error);
        return;
    }
    if (!used) {
        skip(finding, "%s", TR("There is no toolkit."));
        return;
    }
    judge_nvcc(subject, finding, used);
    const ToolkitPointer *pointers[] = {toolkit_pointer(toolkits, "CUDA_HOME"),
                                        toolkit_pointer(toolkits, "CUDA_PATH"),
                                        first_toolkit_on_library_path(toolkits)};
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        if (pointers[i])
            judge_pointer(subject, finding, pointers[i], used);
    const ToolkitPointer *nvcc = toolkit_pointer(toolkits, "PATH");
    if (finding->status < STATUS_WARN && nvcc)
        pass(finding,
             used->is_dependency ? TR("nvcc is %s, which came with a framework.")
                                 : TR("nvcc is %s, and no setting names another toolkit."),
             nvcc->value);
    FOR_EACH (const Library, library, subject->distro->loader.libraries)
        if (str_starts(library->name, "libcudart.") || str_starts(library->name, "libcublas."))
            note_resolution(finding, library);
}
