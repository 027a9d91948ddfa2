#include "shared/checks/diagnosis.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/facts/known_packages.h"

#include <stdlib.h>

#define WORD_ENDS " :,;'\"`()[]{}<>/\\"

void advise_on_known_error(Finding *finding, const KnownError *error)
{
    advise(finding, "%s", TR(error->advice));
    if (error->wslcuda)
        advise_wslcuda(finding, ON_EITHER_SIDE, "%s", error->wslcuda);
    if (error->in_distro)
        advise_command(finding, IN_DISTRO, "%s", error->in_distro);
    if (error->on_windows)
        advise_command(finding, ON_WINDOWS, "%s", error->on_windows);
}

/* The missing one is the last that the line names. */
static const char *library_in(const char *line)
{
    const char *library = NULL;
    StrList words = str_split(line, WORD_ENDS);
    FOR_EACH (const char *, word, words)
        if (str_starts(*word, "lib") && str_contains(*word, ".so"))
            library =
                str_ends(*word, ".") ? str_between(*word, str_behind(*word, *word) - 1) : *word;
    return library;
}

/* Returns the release to install for it, or NULL unless it tells one major. */
static const char *cuda_with(const char *library)
{
    const char *cuda = NULL;
    FOR_ROWS (CudaLibraryNames, names, cuda_library_names) {
        if (!texts_have(names->libraries, library))
            continue;
        if (cuda && !str_eq(str_until(cuda, "."), str_until(names->last, ".")))
            return NULL;
        cuda = names->last;
    }
    return cuda;
}

static bool advise_on_library(Diagnosis *diagnosis, const char *library)
{
    const char *major = str_until(str_or(str_behind(library, ".so."), ""), ".");
    const char *cuda = cuda_with(library);
    long long number = 0;
    const char *wish = NULL;
    const char *product = NULL;
    if (cuda) {
        wish = str_format("cuda=%s", cuda);
        product = str_format("CUDA %s", cuda);
    } else if (str_starts(library, "libcudnn") && str_to_number(major, &number)) {
        wish = str_format("cudnn=%lld", number);
        product = str_format("cuDNN %lld", number);
    } else if (str_starts(library, "libnccl.")) {
        wish = "nccl";
        product = "NCCL";
    }
    if (!wish) {
        diagnosis->cause = str_format(TR("It does not find %s."), library);
        return false;
    }
    diagnosis->cause =
        str_format(TR("It does not find %s, a part of %s. Another major release does not serve."),
                   library, product);
    advise(&diagnosis->remedy, "%s",
           TR("Install that, and start the program after wslcuda run --, which puts it on the "
              "library path for that program alone."));
    advise_wslcuda(&diagnosis->remedy, ON_EITHER_SIDE, "install %s", wish);
    return true;
}

static bool advise_on_module(Diagnosis *diagnosis)
{
    StrList words = str_split(str_or(str_behind(diagnosis->sighting.line, "named"), ""), " '\".");
    if (words.count == 0)
        return false;
    const char *module = words.items[0];
    diagnosis->cause = str_format(TR("The Python that ran it has no %s."), module);
    if (!descriptor_named(module) && !known_package_named(module))
        return false;
    advise(&diagnosis->remedy, "%s",
           TR("Activate the environment that has it, or install the build for this GPU:"));
    advise_wslcuda(&diagnosis->remedy, ON_EITHER_SIDE, "install %s", module);
    return true;
}

static void explain_in_general(Diagnosis *diagnosis)
{
    const KnownError *error = diagnosis->sighting.error;
    const char *library = library_in(diagnosis->sighting.line);
    diagnosis->cause = TR(error->cause);
    if (str_eq(error->names, "library") && library && advise_on_library(diagnosis, library))
        return;
    if (str_eq(error->names, "module") && advise_on_module(diagnosis))
        return;
    advise_on_known_error(&diagnosis->remedy, error);
}

static bool has_fault_of(const Finding *finding, const KnownError *error)
{
    static const char *const names[] = {[FAULT_LOADING] = "loading",
                                        [FAULT_KERNELS] = "kernels",
                                        [FAULT_DRIVER] = "driver",
                                        [FAULT_CPU_BUILD] = "cpu_build",
                                        [FAULT_C_COMPILER] = "c_compiler",
                                        [FAULT_NVCC] = "nvcc",
                                        [FAULT_NINJA] = "ninja"};
    FOR_EACH (const Fault, fault, finding->faults)
        if (error->faults.count == 0 ? *fault == FAULT_LOADING
                                     : texts_have(error->faults, names[*fault]))
            return true;
    return false;
}

/* Whether it is about that very library, or about a package that the line names. */
static bool shares_a_name(const Finding *finding, const char *line, const char *library)
{
    const char *plain_line = str_replace(str_lower(line), "_", "-");
    FOR_EACH (const Rating, rating, finding->ratings)
        if (is_problem(rating->status) &&
            str_contains(plain_line, str_lower(str_until(rating->name, " "))))
            return true;
    /* Any part of cuDNN stands for all of it. */
    const char *name = str_starts(library, "libcudnn") ? "libcudnn" : library;
    return str_contains(finding->summary, name) ||
           str_contains(str_join(finding->details, " "), name);
}

static bool leads_to(const Finding *finding, const Sighting *sighting)
{
    const KnownError *error = sighting->error;
    const char *library = str_eq(error->names, "library") ? library_in(sighting->line) : NULL;
    if (!is_problem(finding->status) ||
        (str_starts(finding->id, "python.") && !has_fault_of(finding, error)))
        return false;
    return !library || shares_a_name(finding, sighting->line, library);
}

static void look_at_machine(Diagnosis *diagnosis, Findings findings)
{
    FOR_EACH (const char *const, id, diagnosis->sighting.error->checks) {
        FOR_EACH (const Finding, finding, findings) {
            if (!str_eq(finding->id, *id))
                continue;
            if (leads_to(finding, &diagnosis->sighting))
                *LIST_ADD(diagnosis->found) = *finding;
            else if (finding->status == STATUS_OK)
                *LIST_ADD(diagnosis->sound) = *finding;
        }
    }
    if (diagnosis->found.count > 0)
        diagnosis->sound = (Findings){0};
}

/* What stopped the program comes before a warning, and what is seen here before what is not. Then
 * the later line wins, since a program goes on after what it survives. */
static int by_importance(const void *left, const void *right)
{
    const Diagnosis *a = left;
    const Diagnosis *b = right;
    bool a_warns = str_eq(a->sighting.error->weight, "warning");
    if (a_warns != str_eq(b->sighting.error->weight, "warning"))
        return a_warns ? 1 : -1;
    if ((a->found.count > 0) != (b->found.count > 0))
        return a->found.count > 0 ? -1 : 1;
    if (a->sighting.line_number != b->sighting.line_number)
        return a->sighting.line_number > b->sighting.line_number ? -1 : 1;
    return a->sighting.error < b->sighting.error ? -1 : 1;
}

Diagnoses diagnose(Sightings errors, const Facts *facts, Findings findings)
{
    bool has_cause = false;
    FOR_EACH (const Sighting, sighting, errors)
        has_cause |= !sighting->error->weight;
    Diagnoses diagnoses = {0};
    FOR_EACH (const Sighting, sighting, errors) {
        if (has_cause && str_eq(sighting->error->weight, "symptom"))
            continue;
        Diagnosis *diagnosis = LIST_ADD(diagnoses);
        diagnosis->sighting = *sighting;
        diagnosis->remedy = (Finding){.id = sighting->error->kind, .half = facts->distros.items};
        explain_in_general(diagnosis);
        look_at_machine(diagnosis, findings);
    }
    if (diagnoses.count > 1)
        qsort(diagnoses.items, diagnoses.count, sizeof *diagnoses.items, by_importance);
    return diagnoses;
}
