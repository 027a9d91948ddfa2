/* Reads the files in which each framework states its own build. */
#include "shared/probe/packages.h"

#include "shared/base/version.h"
#include "shared/compat/frameworks.h"
#include "shared/os/files.h"

#include <string.h>

/* Returns the text of the Python string at the start, or NULL for any other value. */
static const char *quoted(const char *value)
{
    value = str_or(value, "");
    value += strspn(value, " \t");
    return *value == '\'' || *value == '"' ? str_until(value + 1, "'\"\n") : NULL;
}

/* Finds "name = value" or "name: type = value" at the start of a line. */
static const char *assigned(const char *text, const char *name)
{
    StrList lines = str_lines(text);
    FOR_EACH (const char *, line, lines)
        if (str_eq(str_until(*line, " :="), name) && str_contains(*line, "="))
            return str_trim(str_behind(*line, "="));
    return NULL;
}

/* Finds the value in a list of pairs or in a dictionary, else in an assignment. */
static const char *entry(const char *text, const char *name)
{
    const char *value = str_or(str_behind(text, str_format("'%s'", name)),
                               str_behind(text, str_format("\"%s\"", name)));
    return value ? value + strspn(value, ",: \t\r\n") : assigned(text, name);
}

void torch_version_parse(const char *text, Framework *torch)
{
    const char *cuda = assigned(text, "cuda");
    torch->version = str_or(quoted(assigned(text, "__version__")), torch->version);
    torch->for_rocm = quoted(assigned(text, "hip"));
    if (version_is_valid(quoted(cuda))) {
        torch->for_cuda = SEEN_YES;
        torch->cuda = version_major_minor(quoted(cuda));
    } else if (str_starts(cuda, "None")) {
        torch->for_cuda = SEEN_NO;
    }
}

void tensorflow_build_info_parse(const char *text, Framework *tensorflow)
{
    const char *is_cuda = entry(text, "is_cuda_build");
    if (str_starts(is_cuda, "True") || str_starts(is_cuda, "False"))
        tensorflow->for_cuda = seen_if(str_starts(is_cuda, "True"));
    tensorflow->for_rocm = str_starts(entry(text, "is_rocm_build"), "True");
    const char *cuda =
        quoted(str_or(entry(text, "cuda_version"), entry(text, "cuda_version_number")));
    const char *cudnn =
        quoted(str_or(entry(text, "cudnn_version"), entry(text, "cudnn_version_number")));
    /* A Windows build gives the endings of its DLLs: 64_112 and 64_8. */
    long long ending = version_part(str_after(cuda, "64_"), 0);
    if (ending > 0)
        cuda = str_format("%lld.%lld", ending / 10, ending % 10);
    cudnn = str_or(str_after(cudnn, "64_"), cudnn);
    if (version_is_valid(cuda))
        tensorflow->cuda = version_major_minor(cuda);
    if (version_is_valid(cudnn))
        tensorflow->cudnn = str_format("%lld", version_part(cudnn, 0));

    StrList words =
        str_split(str_until(entry(text, "cuda_compute_capabilities"), "])"), "[(,'\" \t\r\n");
    FOR_EACH (const char *, word, words) {
        /* A dotted capability stands for machine code and PTX. */
        if (version_is_valid(*word))
            strlist_add(&tensorflow->targets,
                        str_format("compute_%s", str_replace(*word, ".", "")));
        else if (str_starts(*word, "sm_") || str_starts(*word, "compute_"))
            strlist_add(&tensorflow->targets, *word);
    }
}

static void read_tensorflow(const Package *package, Framework *tensorflow)
{
    /* From 1.15 to 2.1 the code lay in tensorflow_core. */
    const char *file = first_existing(path_parent(tensorflow->folder),
                                      STRLIST("tensorflow/python/platform/build_info.py",
                                              "tensorflow_core/python/platform/build_info.py"));
    if (file)
        tensorflow_build_info_parse(file_text(file), tensorflow);
    else if (package && version_is_of(package->version, LAST_TENSORFLOW_TOLD_BY_NAME))
        tensorflow->for_cuda = seen_if(str_ends(package->name, "-gpu"));
    const FrameworkBuild *tested = framework_build(TENSORFLOW, tensorflow->version, NULL);
    if (tensorflow->for_cuda == SEEN_YES && str_empty(tensorflow->cuda) && tested &&
        !tensorflow->from_conda) {
        tensorflow->cuda = tested->cuda;
        tensorflow->cudnn = str_until(tested->cudnn, ".");
    }
}

static void read_jax(Packages packages, Framework *jax)
{
    const Package *jaxlib = package_find(packages, "jaxlib");
    const char *major = jaxlib ? str_behind(jaxlib->version, "+cuda") : NULL;
    FOR_EACH (const Package, package, packages)
        if (str_starts(package->name, "jax-cuda") && str_ends(package->name, "-plugin"))
            major = str_after(package->name, "jax-cuda");
    if (version_is_valid(major)) {
        jax->for_cuda = SEEN_YES;
        jax->cuda = str_format("%.2s", major);
        const FrameworkBuild *build =
            framework_build(JAX, jaxlib ? jaxlib->version : jax->version, jax->cuda);
        jax->cudnn = build ? str_until(build->cudnn, ".") : NULL;
    } else if (!jaxlib || version_compare(jaxlib->version, FIRST_JAXLIB_WITHOUT_CUDA) >= 0 ||
               !folder_exists(path_join(jaxlib->site, "jaxlib/cuda"))) {
        jax->for_cuda = SEEN_NO;
    }
}

static const Package *record_of(FrameworkId id, Packages packages, const char *site)
{
    const Package *record = NULL;
    FOR_EACH (const Package, package, packages) {
        bool is_named = id == TENSORFLOW ? package_is_tensorflow(package->name)
                                         : str_eq(package->name, framework_modules[id]);
        if (is_named && (!site || str_eq(package->site, site)) &&
            (!record || version_compare(package->version, record->version) > 0))
            record = package;
    }
    return record;
}

Framework framework_read(FrameworkId id, StrList sites, Packages packages)
{
    /* A folder without these is a remnant, which Python passes over. */
    StrList marks = STRLIST("__init__.py", "version.py", "python/platform/build_info.py");
    Framework framework = {0};
    FOR_EACH (const char *, site, sites)
        if (!framework.folder && first_existing(path_join(*site, framework_modules[id]), marks))
            framework.folder = path_join(*site, framework_modules[id]);
    const Package *record =
        record_of(id, packages, framework.folder ? path_parent(framework.folder) : NULL);
    framework.installed = seen_if(record || framework.folder);
    if (record) {
        framework.version = record->version;
        framework.from_conda = record->from_conda;
    }
    if (id == JAX && record)
        read_jax(packages, &framework);
    else if (id == TORCH && framework.folder)
        torch_version_parse(file_text(path_join(framework.folder, "version.py")), &framework);
    else if (id == TENSORFLOW && framework.folder)
        read_tensorflow(record, &framework);
    return framework;
}
