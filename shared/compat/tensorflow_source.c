#include "compat/tensorflow_source.h"

#include "base/requirement.h"
#include "base/version.h"

typedef struct {
    const char *last; /* The row stands for the releases after the row before it, up to this. */
    const char *value;
} Row;

static const char *value_for(const Row *rows, const char *version)
{
    while (rows->last && !version_is_between(version, NULL, rows->last))
        rows++;
    return rows->value;
}

/* tensorflow/docs, install/source.md: the tested configurations. */
const char *tensorflow_tested_bazel(const char *version)
{
    static const Row rows[] = {
        {"1.1", "0.4.2"},   {"1.3", "0.4.5"},   {"1.4", "0.5.4"},  {"1.5", "0.8.0"},
        {"1.7", "0.9.0"},   {"1.8", "0.10.0"},  {"1.9", "0.11.0"}, {"1.12", "0.15.0"},
        {"1.13", "0.19.2"}, {"1.14", "0.24.1"}, {"2.0", "0.26.1"}, {"2.1", "0.27.1"},
        {"2.2", "2.0.0"},   {"2.4", "3.1.0"},   {"2.7", "3.7.2"},  {"2.8", "4.2.1"},
        {"2.9", "5.0.0"},   {"2.10", "5.1.1"},  {"2.13", "5.3.0"}, {"2.15", "6.1.0"},
        {"2.19", "6.5.0"},  {"2.21", "7.4.1"},  {NULL, NULL}};
    return value_for(rows, version);
}

/* From the history of the same page. */
StrList tensorflow_build_packages(const char *version)
{
    static const Row rows[] = {
        {"1.10", "numpy wheel six"},
        {"1.13", "numpy wheel six mock keras_applications keras_preprocessing"},
        {"2.3", "numpy wheel six mock future setuptools keras_applications keras_preprocessing"},
        {"2.7", "numpy wheel keras_preprocessing"},
        {"2.8", "numpy wheel packaging keras_preprocessing"},
        {"2.15", "numpy wheel packaging requests opt_einsum keras_preprocessing"},
        {NULL, ""}};
    return str_split(value_for(rows, version), " ");
}

/* spack/spack-packages, py_tensorflow. */
StrList tensorflow_wheel_pins(const char *version)
{
    static const Row rows[] = {{"1.15", "numpy<1.19"},
                               {"2.3", "numpy>=1.16,<1.19 h5py<2.11"},
                               {"2.4", "numpy>=1.19.2,<1.20 h5py>=2.10,<2.11"},
                               {"2.6", "numpy>=1.19.2,<1.20 h5py>=3.1,<3.2"},
                               {"2.11", "numpy<2"},
                               {"2.12", "numpy>=1.22,<1.24"},
                               {"2.13", "numpy>=1.22,<=1.24.3"},
                               {"2.17", "numpy>=1.23.5,<2"},
                               {"2.18", "numpy>=1.26,<2.1"},
                               {"2.19", "numpy>=1.26,<2.2"},
                               {NULL, ""}};
    return str_split(value_for(rows, version), " ");
}

/* The newest Python among each release's wheels on PyPI. Newest release first. */
static const struct {
    const char *package, *version, *python;
} wheels[] = {
    {"numpy", "2.1.3", "3.13"},  {"numpy", "2.0.2", "3.12"},  {"numpy", "1.26.4", "3.12"},
    {"numpy", "1.24.3", "3.11"}, {"numpy", "1.23.5", "3.11"}, {"numpy", "1.21.6", "3.10"},
    {"numpy", "1.19.5", "3.9"},  {"numpy", "1.18.5", "3.8"},  {"numpy", "1.16.6", "3.7"},
    {"numpy", "1.14.5", "3.7"},  {"h5py", "3.1.0", "3.9"},    {"h5py", "2.10.0", "3.8"},
    {"scipy", "1.4.1", "3.8"},
};

bool pin_can_limit_python(const char *package)
{
    for (size_t i = 0; i < COUNT_OF(wheels); i++)
        if (str_eq(wheels[i].package, package))
            return true;
    return false;
}

const char *newest_python_for(const char *requirement)
{
    Requirement pin = requirement_parse(requirement);
    for (size_t i = 0; i < COUNT_OF(wheels); i++) {
        if (!str_eq(wheels[i].package, pin.name))
            continue;
        const char *version = wheels[i].version;
        const char *next_release =
            str_format("%lld.%lld.0", version_part(version, 0), version_part(version, 1) + 1);
        /* A pin that admits a release beyond the row is not limited by it. */
        if (version_satisfies("999", pin.specifier) ||
            (version_satisfies(version, pin.specifier) &&
             version_satisfies(next_release, pin.specifier)))
            return NULL;
        if (version_satisfies(version, pin.specifier))
            return wheels[i].python;
    }
    return NULL;
}

/* google-ml-infra/rules_ml_toolchain: Blackwell needs PTX 8.7, which clang knows from 20. */
const char *oldest_clang_for(int sm)
{
    enum { FIRST_OF_BLACKWELL = 100 };
    return sm >= FIRST_OF_BLACKWELL ? "20" : "17";
}
