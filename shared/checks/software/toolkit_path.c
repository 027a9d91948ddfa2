#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/software.h"

static bool is_same_toolkit(const Toolkit *named, const Toolkit *used)
{
    return named == used ||
           (named && !str_empty(used->version) && str_eq(named->version, used->version));
}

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

/* The user has said which toolkit is meant, so it is PATH that is wrong. */
static void restore_choice(const Subject *subject, Finding *finding, const Toolkit *chosen,
                           const Toolkit *used)
{
    const ToolkitPointer *nvcc = toolkit_pointer(&subject->distro->toolkits, "PATH");
    warn(finding, TR("%s names %s, but the nvcc in use is %s."), "CUDA_HOME", toolkit_text(chosen),
         toolkit_text(used));
    if (nvcc && origin_text(&nvcc->origin))
        advise(finding, TR("%s gets onto PATH in %s."), nvcc->value, origin_text(&nvcc->origin));
    advise(finding, "%s", TR("Choose your toolkit again, then open a new terminal."));
    propose_toolkit(subject, finding, chosen);
}

static Action redirection(const ToolkitPointer *pointer, const Toolkit *used)
{
    if (str_eq(pointer->variable, "LD_LIBRARY_PATH"))
        return (Action){.kind = ACTION_UNLIST,
                        .unlist = {pointer->variable, pointer->value, pointer->origin}};
    if (used->layout == LAYOUT_CONDA)
        return action_set_for_environment(pointer->variable, used->root);
    return action_set_for_user(pointer->variable, used->root);
}

static void judge_pointer(const Subject *subject, Finding *finding, const ToolkitPointer *pointer,
                          const Toolkit *used)
{
    const Toolkit *named = toolkit_at(&subject->distro->toolkits, pointer->root);
    const char *summary =
        named ? str_format(TR("%s names %s, but the nvcc in use is %s."), pointer->variable,
                           toolkit_text(named), toolkit_text(used))
              : str_format(TR("%s is %s, which holds no toolkit."), pointer->variable,
                           pointer->value);
    if (named && used->is_dependency) {
        note(finding, "%s", summary);
        return;
    }
    Action action = redirection(pointer, used);
    action.is_a_choice = true;
    if (action.kind != ACTION_UNLIST || origin_text(&pointer->origin))
        offer(finding, action);
    if (flag(finding, STATUS_WARN, summary))
        advise_on_pointer(finding, pointer, used);
}

/* An environment's own libraries on the library path are there for its framework. */
static bool is_toolkit_on_library_path(const ToolkitFacts *toolkits, const ToolkitPointer *pointer)
{
    const Toolkit *named = toolkit_at(toolkits, pointer->root);
    return str_eq(pointer->variable, "LD_LIBRARY_PATH") && named && named->layout != LAYOUT_CONDA &&
           named->layout != LAYOUT_WHEELS;
}

static void judge_pointers(const Subject *subject, Finding *finding, const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers) {
        bool is_library = is_toolkit_on_library_path(toolkits, pointer);
        bool agrees = is_same_toolkit(toolkit_at(toolkits, pointer->root), used);
        /* The library path comes last, and what stands behind the right toolkit does no harm. */
        if (is_library && agrees)
            return;
        if (!agrees && (is_library || str_starts(pointer->variable, "CUDA_")))
            judge_pointer(subject, finding, pointer, used);
    }
}

/* Returns the toolkit that `wslcuda use` chose, if another nvcc has got in front of it. */
static const Toolkit *overridden_choice(const ToolkitFacts *toolkits, const Toolkit *used)
{
    const ToolkitPointer *home = toolkit_pointer(toolkits, "CUDA_HOME");
    const Toolkit *chosen = home && home->is_chosen ? toolkit_at(toolkits, home->root) : NULL;
    bool is_of_environment = used->layout == LAYOUT_CONDA || used->is_dependency;
    return chosen && chosen->has_nvcc && !is_same_toolkit(chosen, used) && !is_of_environment
               ? chosen
               : NULL;
}

/* Returns the nvcc of the newest toolkit further down PATH, if that is newer and suits this PC. */
static const ToolkitPointer *newer_nvcc_behind(const Subject *subject, const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    Constraints constraints = subject_constraints(subject);
    const ToolkitPointer *newest = NULL;
    const char *version = used->version;
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers) {
        const Toolkit *other = toolkit_at(toolkits, pointer->root);
        if (!str_eq(pointer->variable, "PATH") || !other || other->is_dependency ||
            str_empty(version) || version_compare(other->version, version) <= 0 ||
            !driver_runs(&constraints, other->version) ||
            !cuda_serves_gpus(&constraints, other->version))
            continue;
        newest = pointer;
        version = other->version;
    }
    return newest;
}

static bool is_named_by_variable(const ToolkitFacts *toolkits, const Toolkit *toolkit)
{
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers)
        if (str_starts(pointer->variable, "CUDA_") && str_eq(pointer->root, toolkit->root))
            return true;
    return false;
}

/* An older toolkit that was put in front, or that an environment brings, is likely meant. Returns
 * the newer one if that seems to be meant. */
static const Toolkit *judge_order(const Subject *subject, Finding *finding, const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const ToolkitPointer *behind = newer_nvcc_behind(subject, used);
    if (!behind)
        return NULL;
    const Toolkit *newer = toolkit_at(toolkits, behind->root);
    const char *summary =
        str_format(TR("%s is on PATH, but behind %s, which is of the older CUDA %s."),
                   toolkit_text(newer), toolkit_pointer(toolkits, "PATH")->value, used->version);
    if (used->layout == LAYOUT_CONDA || used->is_dependency ||
        is_named_by_variable(toolkits, used) ||
        (toolkits->nvcc_is_put_first && !is_named_by_variable(toolkits, newer))) {
        note(finding, "%s", summary);
        return NULL;
    }
    flag(finding, STATUS_WARN, summary);
    if (origin_text(&behind->origin))
        advise(finding, TR("%s gets onto PATH in %s."), behind->value,
               origin_text(&behind->origin));
    advise(finding, "%s", TR("Choose the toolkit that you mean, then open a new terminal."));
    propose_toolkit(subject, finding, newer);
    return newer;
}

/* The folder cannot be found then, so there may seem to be no toolkit at all. */
static void judge_line_ends(const ShellFacts *shell, Finding *finding)
{
    FOR_EACH (const CarriageReturn, each, shell->carriage_returns) {
        const char *origin = origin_text(&each->origin);
        if (origin)
            offer(finding, (Action){.kind = ACTION_MEND_LINE_ENDS, .origin = each->origin});
        if (each > shell->carriage_returns.items)
            continue;
        warn(finding, TR("%s has a carriage return in it, from a file with Windows line ends."),
             each->variable);
        if (origin)
            advise(finding, TR("It is set in %s."), origin);
        advise(finding, "%s", TR("Save that file with LF line ends, then open a new terminal."));
        advise_fix(finding);
    }
}

static void judge_nvcc(const Subject *subject, Finding *finding, const Toolkit *used)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const ToolkitPointer *nvcc = toolkit_pointer(toolkits, "PATH");
    if (!nvcc) {
        warn(finding, TR("nvcc is not on PATH, although there is %s."), toolkit_text(used));
        advise(finding, "%s", TR("Add it, then open a new terminal."));
        propose_toolkit(subject, finding, used);
    } else if (toolkits->nvcc_is_stray_link) {
        warn(finding,
             TR("%s is a link to nvcc, and started through a link nvcc misses its own headers."),
             nvcc->value);
        advise(finding, "%s",
               TR("Put the toolkit's own bin first on PATH, then open a new terminal."));
        propose_toolkit(subject, finding, used);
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
    if (subject->distro->shell.carriage_returns.count > 0) {
        judge_line_ends(&subject->distro->shell, finding);
        return;
    }
    if (!used) {
        skip(finding, "%s", TR("There is no toolkit."));
        return;
    }
    const Toolkit *chosen = overridden_choice(toolkits, used);
    if (chosen)
        restore_choice(subject, finding, chosen, used);
    else if (!(chosen = judge_order(subject, finding, used)))
        judge_nvcc(subject, finding, used);
    judge_pointers(subject, finding, chosen ? chosen : used);
    const ToolkitPointer *nvcc = toolkit_pointer(toolkits, "PATH");
    if (!is_problem(finding->status) && nvcc)
        pass(finding,
             used->is_dependency ? TR("nvcc is %s, which came with a framework.")
                                 : TR("nvcc is %s, and no setting names another toolkit."),
             nvcc->value);
    FOR_EACH (const Library, library, subject->distro->loader.libraries)
        if (str_starts(library->name, "libcudart.") || str_starts(library->name, "libcublas."))
            note_resolution(finding, library);
}
