/* What mends a fault of binaries. That depends on whether they are a framework's, a package's of
 * pip or of conda, or a file on its own. Each offers its repair, and with `advises` also gives the
 * advice. */
#pragma once

#include "shared/checks/software/loading.h"

/* For a build that does not suit the driver, the GPU or the PyTorch that is here. */
void mend_by_other_build(const Judging *judging, bool advises);

/* For a package with a damaged or missing file. */
void mend_by_reinstalling(const Judging *judging, bool advises);

void mend_absent_libraries(const Judging *judging, bool advises, StrList names);
void mend_unreachable_libraries(const Judging *judging, bool advises, StrList folders);
void mend_shadowed_library(const Judging *judging, bool advises, const Library *library);
void mend_missing_symbol(const Judging *judging, bool advises, const MissingSymbol *missing);
void mend_executable_stack(const Judging *judging, bool advises);

/* Follows the offer of a setting for the environment. */
void advise_setting(Finding *finding);

/* For one that names a folder that is gone. */
void advise_on_cuda_path(const Judging *judging);

bool judged_is_on_windows(const Judging *judging);
bool is_symbol_of_torch(const MissingSymbol *missing);

/* For the files of these remedies. */

/* Those for Windows itself only advise. The first returns whether it knows that DLL. */
bool advise_on_system_dll(const Judging *judging, const char *name);
void advise_on_unreachable_dlls(const Judging *judging, StrList folders);

/* Returns false for a package that `install` does not know, or would leave alone as working. */
bool advise_install_with_dlls(const Judging *judging);

const PythonFacts *judged_python(const Judging *judging);
bool judged_is_from_conda(const Judging *judging);
Recipe recipe_reinstalling(StrList words);
void advise_conda(const Judging *judging, StrList packages);
void advise_compiling(const Judging *judging);

/* `names` are those of CUDA's libraries. */
void advise_toolkit(const Judging *judging, StrList names);
