/* The remedy for a missing symbol, which depends on where its library comes from. */
#include "shared/checks/software/remedies.h"

#include "shared/base/requirement.h"
#include "shared/checks/software/described.h"
#include "shared/checks/software/package_advice.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/plan/nvidia_wheels.h"

/* Returns the requirement by which PyTorch, or this framework, asks for the wheel with a library.
 */
static const char *pin_on_wheel(const Judging *judging, const char *library)
{
    const GpuPackage *owner = judging->framework ? judging->framework : descriptor_named("torch");
    const Package *package =
        package_find(judged_python(judging)->packages, owner->distributions.items[0]);
    const char *wheel =
        str_empty(judging->code.cuda) ? NULL : nvidia_wheel_of(library, judging->code.cuda);
    StrList pins = package && wheel ? package->requirements : (StrList){0};
    FOR_EACH (const char *, text, pins) {
        Requirement pin = requirement_parse(*text);
        if (str_eq(pin.name, requirement_parse(wheel).name))
            return str_format("%s%s", pin.name, pin.specifier);
    }
    return wheel;
}

/* Another wheel may have overwritten its files, so the record's version proves nothing. */
static void mend_old_wheel(const Judging *judging, bool advises, const char *requirement)
{
    Recipe recipe = recipe_reinstalling(STRLIST(requirement));
    if (advises)
        advise(judging->finding, "%s", TR("Install the wheel that it was built with."));
    mend_by_packages(judging->subject, judging->finding, advises, recipe);
}

static void advise_newer_libstdcxx(const Judging *judging, const char *version)
{
    const char *requirement = "libstdcxx-ng";
    FOR_ROWS (CxxVersion, row, cxx_versions)
        if (texts_have(row->versions, version))
            requirement = str_format("libstdcxx-ng>=%s", row->gcc);
    advise(judging->finding, "%s", TR("Give the environment a newer libstdc++."));
    advise_conda(judging, STRLIST(requirement));
}

static bool is_put_first_by_user(const Library *library)
{
    const LibraryFile *winner = library_winner(library);
    return winner && library->files.count > 1 &&
           (winner->route == ROUTE_LIBRARY_PATH || winner->route == ROUTE_PRELOAD);
}

bool is_symbol_of_torch(const MissingSymbol *missing)
{
    return str_starts(missing->library, "libtorch") || is_torch_library(missing->library);
}

void mend_missing_symbol(const Judging *judging, bool advises, const MissingSymbol *missing)
{
    const Library *library = library_find(judging->code.libraries, missing->library);
    const LibraryFile *winner = library_winner(library);
    const PythonFacts *python = judged_python(judging);
    bool is_in_environment = winner && package_is_of_environment(python, winner->path);
    bool is_condas = is_in_environment && python->environment.kind == ENV_CONDA &&
                     !str_contains(path_with_slashes(winner->target), "/site-packages/");
    bool is_of_cuda = cuda_library_of(missing->library);
    const char *wheel =
        is_of_cuda && is_in_environment && !is_condas && !judged_is_on_windows(judging)
            ? pin_on_wheel(judging, missing->library)
            : NULL;
    if (is_put_first_by_user(library)) {
        mend_shadowed_library(judging, advises, library);
    } else if (winner && !is_in_environment && !str_empty(library->bundled.path)) {
        mend_unreachable_libraries(judging, advises, STRLIST(path_parent(library->bundled.path)));
    } else if (wheel) {
        mend_old_wheel(judging, advises, wheel);
    } else if (is_symbol_of_torch(missing)) {
        (judging->framework ? mend_by_reinstalling : mend_by_other_build)(judging, advises);
    } else if (!advises) {
        return;
    } else if (winner && winner->route == ROUTE_SYSTEM && system_dll_of(missing->library)) {
        advise_on_system_dll(judging, missing->library);
    } else if (winner && system_dll_of(missing->library)) {
        advise_to_unshadow(judging->finding, winner);
    } else if (is_condas && str_starts(missing->library, "libstdc++")) {
        advise_newer_libstdcxx(judging, missing->version);
    } else if (python->environment.kind == ENV_CONDA && str_starts(missing->symbol, "iJIT_")) {
        advise(judging->finding, "%s", TR("Later releases of MKL have dropped that symbol."));
        advise_conda(judging, STRLIST("mkl<" LIKELY_FIRST_MKL_WITHOUT_JIT_EVENTS));
    } else if (is_of_cuda && winner && !is_in_environment) {
        advise(judging->finding, "%s", TR("That library is too old, or of another major."));
        advise_toolkit(judging, STRLIST(missing->library));
    } else if (judging->framework) {
        advise_build_elsewhere(judging->subject, judging->finding, judging->framework);
    } else {
        advise_compiling(judging);
    }
}
