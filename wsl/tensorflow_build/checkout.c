#include "wsl/tensorflow_build/probe.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "shared/tensorflow_build/releases.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"

#include <string.h>
#include <unistd.h>

#define PIP_PACKAGE "tensorflow/tools/pip_package/"
#define RELEASE_LIST "third_party/gpus/cuda/hermetic/cuda_redist_versions.bzl"

static const char *text_of(const char *folder, const char *name)
{
    return str_or(file_text(path_join(folder, name)), "");
}

/* Finds the first version that follows the mark, as in  MARK = '1.2.3'  or  MARK("1.2.3"). */
static const char *version_behind(const char *text, const char *mark)
{
    while ((text = str_behind(text, mark))) {
        const char *value = text + strspn(text, " \t=('\"");
        if (version_length(value) >= 2)
            return mem_copy(value, strspn(value, "0123456789."));
    }
    return NULL;
}

static const char *version_of_checkout(const char *folder)
{
    const char *version =
        header_version(path_join(folder, "tensorflow/core/public/version.h"),
                       STRLIST("TF_MAJOR_VERSION", "TF_MINOR_VERSION", "TF_PATCH_VERSION"));
    return version_length(version) >= 2
               ? version
               : version_behind(text_of(folder, "tensorflow/tf_version.bzl"), "TF_VERSION");
}

StrList setup_py_pins(const char *text)
{
    StrList pins = {0};
    StrList lines = str_lines(text);
    FOR_EACH (const char *, line, lines) {
        const char *start = *line + strspn(*line, " \t");
        const char *pin = *start == '\'' || *start == '"' ? str_until(start + 1, "'\"") : "";
        Requirement requirement = requirement_parse(pin);
        if (pin_can_limit_python(requirement.name) && !str_empty(requirement.specifier) &&
            str_empty(requirement.marker) && !str_has_control(pin))
            strlist_add_once(&pins, str_replace(pin, " ", ""));
    }
    return pins;
}

static void read_bazel_bounds(const char *script, Checkout *checkout)
{
    const char *named = str_trim(str_until(text_of(checkout->folder, ".bazelversion"), "\r\n"));
    checkout->bazel = version_behind(str_format("=%s", named), "=");
    checkout->oldest_bazel = str_or(version_behind(script, "_TF_MIN_BAZEL_VERSION"),
                                    version_behind(script, "check_bazel_version"));
    const char *call = str_until(str_behind(script, "check_bazel_version('"), ")");
    checkout->newest_bazel =
        str_or(version_behind(script, "_TF_MAX_BAZEL_VERSION"), version_behind(call, ","));
}

static StrList known_cuda(const char *folder)
{
    StrList releases = {0};
    /* The list has moved out of later checkouts, which keep a stale copy. */
    if (str_contains(text_of(folder, "WORKSPACE"), "rules_ml_toolchain"))
        return releases;
    const char *file =
        first_existing(folder, STRLIST(RELEASE_LIST, "third_party/xla/" RELEASE_LIST,
                                       "third_party/xla/third_party/tsl/" RELEASE_LIST));
    const char *list = str_behind(file ? file_text(file) : NULL, "CUDA_REDIST_JSON_DICT = {");
    StrList words = str_split(str_until(list, "}"), "\"");
    FOR_EACH (const char *, word, words)
        if (version_length(*word) == 3)
            strlist_add(&releases, *word);
    return releases;
}

static void read_bazelrc(Checkout *checkout)
{
    StrList lines = str_lines(text_of(checkout->folder, ".bazelrc"));
    FOR_EACH (const char *, line, lines) {
        /* "build:NAME ..." or "common:NAME ..."; without a name the line always counts. */
        const char *config = str_or(str_behind(str_until(*line, " \t"), ":"), "");
        if (**line == '#')
            continue;
        if (str_starts(config, "cuda")) {
            checkout->default_cuda =
                str_or(checkout->default_cuda, version_behind(*line, "HERMETIC_CUDA_VERSION"));
            checkout->default_cudnn =
                str_or(checkout->default_cudnn, version_behind(*line, "HERMETIC_CUDNN_VERSION"));
        }
        checkout->has_cuda_nvcc |= str_eq(config, "cuda_nvcc");
        checkout->links_with_lld |=
            str_eq(config, "cuda_clang") && str_contains(*line, "-fuse-ld=lld");
        checkout->brings_compiler |= !*config && str_contains(*line, "USE_HERMETIC_CC_TOOLCHAIN=1");
    }
}

static StrList locked_pythons(const char *folder)
{
    enum { NEWEST_MINOR_TO_TRY = 20 };
    StrList versions = {0};
    for (int minor = 0; minor <= NEWEST_MINOR_TO_TRY; minor++)
        if (file_exists(str_format("%s/requirements_lock_3_%d.txt", folder, minor)))
            strlist_add(&versions, str_format("3.%d", minor));
    return versions;
}

static Error why_no_checkout(const char *folder)
{
    if (!folder_exists(folder))
        return str_format(TR("There is no folder %s."), folder);
    StrList others = STRLIST(path_parent(folder), path_join(folder, "tensorflow"));
    FOR_EACH (const char *, other, others)
        if (file_exists(path_join(*other, "configure")) && version_of_checkout(*other))
            return str_format(TR("%s is not the top of a TensorFlow checkout. Did you mean %s?"),
                              folder, *other);
    return str_format(
        TR("%s is no TensorFlow checkout: it lacks %s. Get one with: git clone "
           "--depth 1 --branch vX.Y.Z https://github.com/tensorflow/tensorflow"),
        folder, version_of_checkout(folder) ? "configure" : "tensorflow/core/public/version.h");
}

Error probe_checkout(const char *folder, Checkout *checkout)
{
    folder = str_or(os_real_path(folder), folder);
    *checkout = (Checkout){.folder = folder, .version = version_of_checkout(folder)};
    if (!checkout->version || !file_exists(path_join(folder, "configure")))
        return why_no_checkout(folder);
    const char *script = text_of(folder, "configure.py");
    checkout->is_hermetic =
        *script && version_is_of(checkout->version, FIRST_HERMETIC_TENSORFLOW)
            ? str_contains(script, "HERMETIC_CUDA_VERSION")
            : version_compare(checkout->version, FIRST_HERMETIC_TENSORFLOW) >= 0;
    read_bazel_bounds(script, checkout);
    read_bazelrc(checkout);
    checkout->known_cuda = known_cuda(folder);
    checkout->locked_pythons = locked_pythons(folder);
    checkout->pins = setup_py_pins(str_or(text_of(folder, PIP_PACKAGE "setup.py"),
                                          text_of(folder, PIP_PACKAGE "setup.py.tpl")));
    checkout->uses_patchelf =
        str_contains(text_of(folder, PIP_PACKAGE "build_pip_package.sh"), "patchelf") ||
        str_contains(text_of(folder, PIP_PACKAGE "build_pip_package.py"), "\"patchelf\"");
    checkout->has_crlf = str_contains(text_of(folder, "configure"), "\r\n");
    checkout->is_on_windows_drive = mounts_on_drive(mounts_now(), folder);
    checkout->is_read_only = access(folder, W_OK) != 0;
    checkout->was_built = folder_exists(path_join(folder, "bazel-out"));
    return NULL;
}
