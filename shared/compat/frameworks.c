#include "compat/frameworks.h"

#include "base/version.h"
#include "data/packages.h"

#define RELEASES "pytorch/pytorch, RELEASE.md"
#define MEASURED "moi90/pytorch_compute_capabilities"
#define PLAN "pytorch/pytorch/issues/190385"
#define TESTED "tensorflow/docs, install/source.md and source_windows.md"
#define CHANGELOG "jax-ml/jax, CHANGELOG.md and docs/installation.md"

#define SM_75_TO_120_PTX "75 80 86 90 100 120+"
#define SM_75_TO_120 "75 80 86 90 100 120"
#define SM_70_TO_120 "70 75 80 86 90 100 120"
#define SM_50_TO_90 "50 60 70 75 80 86 90"
#define SM_37_TO_90 "37 50 60 70 75 80 86 90"
#define SM_37_TO_86 "37 50 60 70 75 80 86"
#define SM_35_TO_86 "35 37 50 60 70 75 80 86"
#define SM_35_TO_75 "35 37 50 60 70 75"

enum {
    ANYWHERE = BUILD_ON_LINUX | BUILD_ON_WINDOWS,
    TRIAL = ANYWHERE | BUILD_EXPERIMENTAL,
    ASSUMED = BUILD_TARGETS_ASSUMED,
    PLANNED = ANYWHERE | ASSUMED | BUILD_ONLY_PLANNED
};

/* The targets up to 2.5 are from MEASURED, less 61, which the code for 60 serves. The Pythons
 * before 1.12 and of 2.15 are assumed. */
static const FrameworkBuild torch_builds[] = {
    {"2.15", "2.15", "3.10", "3.15", "13.2", NULL, SM_75_TO_120_PTX, PLANNED, PLAN},
    {"2.15", "2.15", "3.10", "3.15", "13.0", NULL, SM_75_TO_120_PTX, PLANNED, PLAN},
    {"2.14", "2.14", "3.10", "3.15", "13.2", "9.24.0", SM_75_TO_120_PTX, ANYWHERE, RELEASES},
    {"2.14", "2.14", "3.10", "3.15", "13.0", "9.24.0", SM_75_TO_120_PTX, ANYWHERE, RELEASES},
    {"2.14", "2.14", "3.10", "3.15", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.13", "2.13", "3.10", "3.15", "13.2", "9.20.0", SM_75_TO_120_PTX, TRIAL, RELEASES},
    {"2.13", "2.13", "3.10", "3.15", "13.0", "9.20.0", SM_75_TO_120_PTX, ANYWHERE, RELEASES},
    {"2.13", "2.13", "3.10", "3.15", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.12", "2.12", "3.10", "3.14", "13.2", "9.20.0", SM_75_TO_120_PTX, TRIAL, RELEASES},
    {"2.12", "2.12", "3.10", "3.14", "13.0", "9.20.0", SM_75_TO_120_PTX, ANYWHERE, RELEASES},
    {"2.12", "2.12", "3.10", "3.14", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.11", "2.11", "3.10", "3.14", "13.0", "9.17.1", SM_75_TO_120_PTX, ANYWHERE, RELEASES},
    {"2.11", "2.11", "3.10", "3.14", "12.8", "9.17.1", SM_75_TO_120, ANYWHERE, RELEASES},
    {"2.11", "2.11", "3.10", "3.14", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.10", "2.10", "3.10", "3.14", "13.0", "9.15.1", SM_75_TO_120_PTX, TRIAL, RELEASES},
    {"2.10", "2.10", "3.10", "3.14", "12.8", "9.10.2", SM_70_TO_120, ANYWHERE, RELEASES},
    {"2.10", "2.10", "3.10", "3.14", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.9", "2.9", "3.10", "3.14", "13.0", "9.13.0", SM_75_TO_120_PTX, TRIAL, RELEASES},
    {"2.9", "2.9", "3.10", "3.14", "12.8", "9.10.2", SM_70_TO_120, ANYWHERE, RELEASES},
    {"2.9", "2.9", "3.10", "3.14", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.8", "2.8", "3.9", "3.13", "12.9", "9.10.2", SM_70_TO_120, TRIAL | ASSUMED, RELEASES},
    {"2.8", "2.8", "3.9", "3.13", "12.8", "9.10.2", SM_70_TO_120, ANYWHERE, RELEASES},
    {"2.8", "2.8", "3.9", "3.13", "12.6", "9.10.2", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.7", "2.7", "3.9", "3.13", "12.8", "9.7.1", SM_75_TO_120, TRIAL | ASSUMED, RELEASES},
    {"2.7", "2.7", "3.9", "3.13", "12.6", "9.5.1", SM_50_TO_90, ANYWHERE | ASSUMED, RELEASES},
    {"2.7", "2.7", "3.9", "3.13", "11.8", "9.1.0", SM_37_TO_90, ANYWHERE | ASSUMED, RELEASES},
    {"2.6", "2.6", "3.9", "3.13", "12.6", "9.5.1", SM_50_TO_90, TRIAL | ASSUMED, RELEASES},
    {"2.6", "2.6", "3.9", "3.13", "12.4", "9.1.0", SM_50_TO_90, ANYWHERE | ASSUMED, RELEASES},
    {"2.6", "2.6", "3.9", "3.13", "11.8", "9.1.0", SM_37_TO_90, ANYWHERE | ASSUMED, RELEASES},
    {"2.5", "2.5", "3.9", "3.13", "12.4", "9.1.0", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.5", "2.5", "3.9", "3.13", "12.1", "9.1.0", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.5", "2.5", "3.9", "3.13", "11.8", "9.1.0", SM_37_TO_90, ANYWHERE, RELEASES},
    {"2.4", "2.4", "3.8", "3.12", "12.4", "9.1.0", SM_50_TO_90, TRIAL, RELEASES},
    {"2.4", "2.4", "3.8", "3.12", "12.1", "9.1.0", SM_50_TO_90, ANYWHERE, RELEASES},
    {"2.4", "2.4", "3.8", "3.12", "11.8", "9.1.0", SM_37_TO_90, ANYWHERE, RELEASES},
    {"2.3", "2.3", "3.8", "3.12", "12.1", "8.9.2", SM_50_TO_90, TRIAL, RELEASES},
    {"2.3", "2.3", "3.8", "3.12", "11.8", "8.7.0", SM_37_TO_90, ANYWHERE, RELEASES},
    {"2.2", "2.2", "3.8", "3.12", "12.1", "8.9.2", SM_50_TO_90, TRIAL, RELEASES},
    {"2.2", "2.2", "3.8", "3.12", "11.8", "8.7.0", SM_37_TO_90, ANYWHERE, RELEASES},
    {"2.1", "2.1", "3.8", "3.11", "12.1", "8.9.2", SM_50_TO_90, TRIAL, RELEASES},
    {"2.1", "2.1", "3.8", "3.11", "11.8", "8.7.0", SM_37_TO_90, ANYWHERE, RELEASES},
    {"2.0", "2.0", "3.8", "3.11", "11.8", "8.7.0", SM_37_TO_90, TRIAL, RELEASES},
    {"2.0", "2.0", "3.8", "3.11", "11.7", "8.5.0", SM_37_TO_86, ANYWHERE, RELEASES},
    {"1.13", "1.13", "3.7", "3.10", "11.7", "8.5.0", SM_37_TO_86, TRIAL, RELEASES},
    {"1.13", "1.13", "3.7", "3.10", "11.6", "8.3.2", SM_37_TO_86, ANYWHERE, RELEASES},
    {"1.12", "1.12", "3.7", "3.10", "11.6", "8.3.2", SM_37_TO_86, TRIAL, RELEASES},
    {"1.12", "1.12", "3.7", "3.10", "11.3", "8.3.2", SM_37_TO_86, ANYWHERE, RELEASES},
    {"1.12", "1.12", "3.7", "3.10", "10.2", NULL, SM_35_TO_75, BUILD_ON_LINUX, MEASURED},
    {"1.11", "1.11", "3.7", "3.10", "11.5", NULL, SM_37_TO_86, ANYWHERE, MEASURED},
    {"1.11", "1.11", "3.7", "3.10", "11.3", NULL, SM_35_TO_86, ANYWHERE, MEASURED},
    {"1.11", "1.11", "3.7", "3.10", "11.1", NULL, SM_35_TO_86, ANYWHERE, MEASURED},
    {"1.11", "1.11", "3.7", "3.10", "10.2", NULL, SM_35_TO_75, BUILD_ON_LINUX, MEASURED},
    {"1.10", "1.10", "3.6", "3.9", "11.3", NULL, SM_35_TO_86, ANYWHERE, MEASURED},
    {"1.10", "1.10", "3.6", "3.9", "11.1", NULL, SM_35_TO_86, ANYWHERE, MEASURED},
    {"1.10", "1.10", "3.6", "3.9", "10.2", NULL, SM_35_TO_75, ANYWHERE, MEASURED},
    {"1.9", "1.9", "3.6", "3.9", "11.1", NULL, SM_35_TO_86, ANYWHERE, MEASURED},
    {"1.9", "1.9", "3.6", "3.9", "10.2", NULL, SM_35_TO_75, ANYWHERE, MEASURED},
    {"1.8", "1.8", "3.6", "3.9", "11.1", NULL, SM_35_TO_86, ANYWHERE, MEASURED},
    {"1.8", "1.8", "3.6", "3.9", "10.2", NULL, SM_35_TO_75, ANYWHERE, MEASURED},
    {"1.8", "1.8", "3.6", "3.9", "10.1", NULL, SM_35_TO_75, ANYWHERE, MEASURED},
    {"1.7", "1.7", "3.6", "3.9", "11.0", NULL, "35 37 50 60 70 75 80", ANYWHERE, MEASURED},
    {"1.7", "1.7", "3.6", "3.9", "10.2", NULL, SM_35_TO_75, ANYWHERE, MEASURED},
    {"1.7", "1.7", "3.6", "3.9", "10.1", NULL, SM_35_TO_75, ANYWHERE, MEASURED},
    {"1.7", "1.7", "3.6", "3.9", "9.2", NULL, "35 37 50 60 70", BUILD_ON_LINUX, MEASURED},
    {0},
};

/* The targets are from build information that users have published. */
static const FrameworkBuild tensorflow_builds[] = {
    {"2.21", "2.21.0", "3.10", "3.13", "12.5", "9.3", "60 70 80 89 90+", BUILD_ON_LINUX, TESTED},
    {"2.20", "2.20.0", "3.9", "3.13", "12.5", "9.3", "60 70 80 89 90+", BUILD_ON_LINUX, TESTED},
    {"2.19", "2.19.1", "3.9", "3.12", "12.5", "9.3", "60 70 80 89 90+", BUILD_ON_LINUX, TESTED},
    {"2.18", "2.18.1", "3.9", "3.12", "12.5", "9.3", "60 70 80 89 90+", BUILD_ON_LINUX, TESTED},
    {"2.17", "2.17.1", "3.9", "3.12", "12.3", "8.9", NULL, BUILD_ON_LINUX, TESTED},
    {"2.16", "2.16.2", "3.9", "3.12", "12.3", "8.9", NULL, BUILD_ON_LINUX, TESTED},
    {"2.15", "2.15.1", "3.9", "3.11", "12.2", "8.9", NULL, BUILD_ON_LINUX, TESTED},
    {"2.14", "2.14.1", "3.9", "3.11", "11.8", "8.7", "35 50 60 70 75 80+", BUILD_ON_LINUX, TESTED},
    {"2.13", "2.13.1", "3.8", "3.11", "11.8", "8.6", "35 50 60 70 75 80+", BUILD_ON_LINUX, TESTED},
    {"2.12", "2.12.1", "3.8", "3.11", "11.8", "8.6", "35 50 60 70 75 80+", BUILD_ON_LINUX, TESTED},
    {"2.11", "2.11.1", "3.7", "3.10", "11.2", "8.1", "35 50 60 70 75 80+", BUILD_ON_LINUX, TESTED},
    {"2.10", "2.10.1", "3.7", "3.10", "11.2", "8.1", "35 50 60 70 75 80+", ANYWHERE, TESTED},
    {"2.9", "2.9.3", "3.7", "3.10", "11.2", "8.1", "35 50 60 70 75 80+", ANYWHERE, TESTED},
    {"2.8", "2.8.4", "3.7", "3.10", "11.2", "8.1", "35 50 60 70 75 80+", ANYWHERE, TESTED},
    {"2.7", "2.7.4", "3.7", "3.9", "11.2", "8.1", "35 50 60 70 75 80+", ANYWHERE, TESTED},
    {"2.6", "2.6.5", "3.6", "3.9", "11.2", "8.1", "35 50 60 70 75 80+", ANYWHERE, TESTED},
    {"2.5", "2.5.3", "3.6", "3.9", "11.2", "8.1", "35 50 60 70 75 80+", ANYWHERE, TESTED},
    {"2.4", "2.4.4", "3.6", "3.8", "11.0", "8.0", NULL, ANYWHERE, TESTED},
    {"2.3", "2.3.4", "3.5", "3.8", "10.1", "7.6", NULL, ANYWHERE, TESTED},
    {"2.2", "2.2.3", "3.5", "3.8", "10.1", "7.6", NULL, ANYWHERE, TESTED},
    {"2.1", "2.1.4", "2.7", "3.7", "10.1", "7.6", NULL, BUILD_ON_LINUX, TESTED},
    {"2.1", "2.1.4", "3.5", "3.7", "10.1", "7.6", NULL, BUILD_ON_WINDOWS, TESTED},
    {"2.0", "2.0.4", "2.7", "3.7", "10.0", "7.4", NULL, BUILD_ON_LINUX, TESTED},
    {"2.0", "2.0.4", "3.5", "3.7", "10.0", "7.4", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.15", "1.15.5", "2.7", "3.7", "10.0", "7.4", NULL, BUILD_ON_LINUX, TESTED},
    {"1.15", "1.15.5", "3.5", "3.7", "10.0", "7.4", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.14", "1.14.0", "2.7", "3.7", "10.0", "7.4", NULL, BUILD_ON_LINUX, TESTED},
    {"1.14", "1.14.0", "3.5", "3.7", "10.0", "7.4", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.13", "1.13.1", "2.7", "3.7", "10.0", "7.4", NULL, BUILD_ON_LINUX, TESTED},
    {"1.13", "1.13.1", "3.5", "3.7", "10.0", "7.4", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.12", "1.12.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.12", "1.12.0", "3.5", "3.6", "9.0", "7.2", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.11", "1.11.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.11", "1.11.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.10", "1.10.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.10", "1.10.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.9", "1.9.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.9", "1.9.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.8", "1.8.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.8", "1.8.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.7", "1.7.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.7", "1.7.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.6", "1.6.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.6", "1.6.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.5", "1.5.0", "2.7", "3.6", "9.0", "7", NULL, BUILD_ON_LINUX, TESTED},
    {"1.5", "1.5.0", "3.5", "3.6", "9.0", "7", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.4", "1.4.0", "2.7", "3.6", "8.0", "6", NULL, BUILD_ON_LINUX, TESTED},
    {"1.4", "1.4.0", "3.5", "3.6", "8.0", "6", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.3", "1.3.0", "2.7", "3.6", "8.0", "6", NULL, BUILD_ON_LINUX, TESTED},
    {"1.3", "1.3.0", "3.5", "3.6", "8.0", "6", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.2", "1.2.0", "2.7", "3.6", "8.0", "5.1", NULL, BUILD_ON_LINUX, TESTED},
    {"1.2", "1.2.0", "3.5", "3.6", "8.0", "5.1", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.1", "1.1.0", "2.7", "3.6", "8.0", "5.1", NULL, BUILD_ON_LINUX, TESTED},
    {"1.1", "1.1.0", "3.5", "3.5", "8.0", "5.1", NULL, BUILD_ON_WINDOWS, TESTED},
    {"1.0", "1.0.0", "2.7", "3.6", "8.0", "5.1", NULL, BUILD_ON_LINUX, TESTED},
    {"1.0", "1.0.0", "3.5", "3.5", "8.0", "5.1", NULL, BUILD_ON_WINDOWS, TESTED},
    {0},
};

/* The oldest Pythons are those of conda-forge's builds. The newest, and 0.11's oldest, are assumed.
 */
static const FrameworkBuild jax_builds[] = {
    {"0.11.0", "0.11.0", "3.12", "3.14", "13.0", "9.12", "75+", BUILD_ON_LINUX, CHANGELOG},
    {"0.11.0", "0.11.0", "3.12", "3.14", "12.1", "9.8", "52+", BUILD_ON_LINUX, CHANGELOG},
    {"0.7.0", "0.10.2", "3.11", "3.14", "13.0", "9.12", "75+", BUILD_ON_LINUX, CHANGELOG},
    {"0.7.0", "0.10.2", "3.11", "3.14", "12.1", "9.8", "52+", BUILD_ON_LINUX, CHANGELOG},
    {"0.6.0", "0.6.2", "3.10", "3.13", "12.1", "9.8", "52+", BUILD_ON_LINUX, CHANGELOG},
    {"0.4.31", "0.5.3", "3.10", "3.13", "12.1", "9.1", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.29", "0.4.30", "3.9", "3.12", "12.1", "9.1", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.26", "0.4.28", "3.9", "3.12", "12.1", "8.9", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.24", "0.4.25", "3.9", "3.12", "12.3", "8.9", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.14", "0.4.25", "3.9", "3.11", "11.8", "8.8", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.17", "0.4.23", "3.9", "3.12", "12.2", "8.9", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.14", "0.4.16", "3.9", "3.11", "12.0", "8.9", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.8", "0.4.13", "3.8", "3.11", "12.0", "8.9", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.8", "0.4.13", "3.8", "3.11", "11.8", "8.6", NULL, BUILD_ON_LINUX, CHANGELOG},
    {"0.4.0", "0.4.7", "3.8", "3.11", "11.4", "8.2", NULL, BUILD_ON_LINUX, CHANGELOG},
    {0},
};

const FrameworkBuild *framework_builds(FrameworkId id)
{
    static const FrameworkBuild *const tables[] = {torch_builds, tensorflow_builds, jax_builds};
    return tables[id];
}

bool build_covers(const FrameworkBuild *build, const char *version)
{
    return version_is_of(version, build->first) ||
           version_is_between(version, build->first, build->version);
}

const FrameworkBuild *framework_build(FrameworkId id, const char *version, const char *cuda)
{
    for (const FrameworkBuild *build = framework_builds(id); build->version; build++)
        if ((build->traits & BUILD_ON_LINUX) && build_covers(build, version) &&
            (!cuda || version_is_of(build->cuda, cuda)))
            return build;
    return NULL;
}

StrList build_targets(const FrameworkBuild *build)
{
    StrList targets = str_split(build->targets, " ");
    FOR_EACH (const char *, target, targets)
        *target = str_format(str_ends(*target, "+") ? "compute_%lld" : "sm_%lld",
                             version_part(*target, 0));
    return targets;
}

const HiddenPin hidden_pins[] = {
    {TENSORFLOW, true, "1.0", "2.17", "numpy<2", "tensorflow/tensorflow/issues/91042"},
    {TENSORFLOW, false, "1.0", "2.11", "protobuf<3.21", "spack/spack-packages, py_tensorflow"},
    {TENSORFLOW, false, "1.0", "2.4", "h5py<3", "spack/spack-packages, py_tensorflow"},
    {TORCH, false, "1.0", "2.2", "numpy<2", "pytorch/pytorch/issues/107302"},
    {0},
};

const char *library_opened_by(const char *package, const char *version)
{
    FOR_ROWS (OpenedLibrary, row, opened_libraries)
        if (str_eq(package, row->package) && version_is_between(version, row->first, row->last))
            return row->library;
    return NULL;
}
