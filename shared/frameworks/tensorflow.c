#include "shared/frameworks/own_code.h"

#include "shared/base/version.h"
#include "shared/compat/frameworks.h"
#include "shared/data/tensorflow_source.h"
#include "shared/frameworks/python_text.h"
#include "shared/os/files.h"

#include <string.h>

/* Finds the value in a list of pairs or in a dictionary, else in an assignment. */
static const char *entry(const char *text, const char *name)
{
    const char *value = str_or(str_behind(text, str_format("'%s'", name)),
                               str_behind(text, str_format("\"%s\"", name)));
    return value ? value + strspn(value, ",: \t\r\n") : python_assigned(text, name);
}

void tensorflow_build_info_parse(const char *text, Framework *tensorflow)
{
    const char *is_cuda = entry(text, "is_cuda_build");
    if (str_starts(is_cuda, "True") || str_starts(is_cuda, "False"))
        tensorflow->for_cuda = seen_if(str_starts(is_cuda, "True"));
    tensorflow->for_rocm = str_starts(entry(text, "is_rocm_build"), "True");
    const char *cuda =
        python_string(str_or(entry(text, "cuda_version"), entry(text, "cuda_version_number")));
    const char *cudnn =
        python_string(str_or(entry(text, "cudnn_version"), entry(text, "cudnn_version_number")));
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

static void read_build(const Package *record, Packages packages, Framework *tensorflow)
{
    (void)packages;
    if (!tensorflow->folder)
        return;
    /* From 1.15 to 2.1 the code lay in tensorflow_core. */
    const char *file = first_existing(path_parent(tensorflow->folder),
                                      STRLIST("tensorflow/python/platform/build_info.py",
                                              "tensorflow_core/python/platform/build_info.py"));
    if (file)
        tensorflow_build_info_parse(file_text(file), tensorflow);
    else if (record && version_is_of(record->version, LAST_TENSORFLOW_TOLD_BY_NAME))
        tensorflow->for_cuda = seen_if(str_ends(record->name, "-gpu"));
    const FrameworkBuild *tested =
        framework_build(descriptor_named("tensorflow"), tensorflow->version, NULL);
    if (tensorflow->for_cuda == SEEN_YES && str_empty(tensorflow->cuda) && tested &&
        !tensorflow->from_conda) {
        tensorflow->cuda = tested->cuda;
        tensorflow->cudnn = str_until(tested->cudnn, ".");
    }
}

static const char *ptx_failure_note(const char *cuda, int sm)
{
    if (sm < FIRST_BLACKWELL_SM &&
        version_compare(cuda, LIKELY_FIRST_CUDA_OF_SOUND_TENSORFLOW_PTX) >= 0)
        return NULL;
    return TR("The installation itself is fine. NVIDIA's TensorFlow container has worked for such "
              "cards.");
}

void tensorflow_source_range(const char *version, const char **first_cuda, const char **last_cuda)
{
    const TensorflowCudas *row = tensorflow_cudas;
    while (row->last && !version_is_between(version, NULL, row->last))
        row++;
    *first_cuda = row->first_cuda;
    *last_cuda = row->last_cuda;
}

static bool source_needs_toolkit(const char *version)
{
    return version_compare(version, FIRST_HERMETIC_TENSORFLOW) < 0;
}

static StrList source_commands(const char *version, const char *cuda, StrList capabilities,
                               bool on_windows)
{
    const char *clone = str_format(
        "git clone --depth 1 --branch v%s https://github.com/tensorflow/tensorflow", version);
    if (on_windows)
        return STRLIST(clone, "cd tensorflow; python configure.py",
                       "bazel build --config=opt --config=cuda "
                       "//tensorflow/tools/pip_package:build_pip_package");
    const char *build = str_format("wslcuda build tensorflow --source tensorflow --cuda %s", cuda);
    if (capabilities.count > 0)
        build = str_format("%s --capability %s", build, str_join(capabilities, ","));
    return STRLIST(clone, build);
}

static const SourceRoute source_route = {tensorflow_source_range, source_needs_toolkit,
                                         source_commands};

const OwnCode tensorflow_code = {
    .read_build = read_build, .ptx_failure_note = ptx_failure_note, .source_route = &source_route};
