#include "wsl/tensorflow_build/recipe.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/tensorflow_build/obstacle.h"
#include "shared/tensorflow_build/releases.h"

#define PIP_PACKAGE "tensorflow/tools/pip_package"

typedef struct {
    BuildRecipe recipe;
    const DistroFacts *distro;
    const Checkout *checkout;
    const TensorflowChoices *choices;
} Draft;

static bool is_from(const Draft *draft, const char *release)
{
    return version_compare(draft->checkout->version, release) >= 0;
}

static void set(Draft *draft, const char *name, const char *value)
{
    strlist_add(&draft->recipe.variables, str_format("%s=%s", name, str_or(value, "")));
}

/* ./configure silently takes a default in place of a value that it does not like. */
static void set_and_confirm(Draft *draft, const char *name, const char *value)
{
    set(draft, name, value);
    strlist_add(&draft->recipe.confirmed, str_format("%s=%s", name, str_or(value, "")));
}

/* A matter of taste, where the user's own value stays. */
static void suggest(Draft *draft, const char *name, const char *value)
{
    set(draft, name, str_or(variable_in(draft->distro->shell.variables, name), value));
}

static void add_link(Draft *draft, const char *name, const char *target)
{
    strlist_add(&draft->recipe.links, str_format("%s=%s", name, target));
    strlist_add_once(&draft->recipe.path, path_join(draft->recipe.work, "bin"));
}

static void add_programs(Draft *draft)
{
    const Bazel *bazel = &draft->distro->build.bazel;
    const PythonFacts *python = &draft->distro->python;
    const char *program = str_or(python->python, "/usr/bin/python3");
    const char *tools = path_join(user_home(), OWN_BUILD_TOOLS "/bin");
    if (!str_empty(bazel->path) && !str_eq(path_name(bazel->path), "bazel"))
        add_link(draft, "bazel", bazel->path);
    /* Old releases start scripts with "env python". */
    if (!file_exists(path_join(path_parent(program), "python")))
        add_link(draft, "python", program);
    /* The system's folders are on PATH already, and in front they would hide the environment. */
    StrList folders =
        STRLIST(str_eq(path_name(str_or(bazel->path, "")), "bazel") ? path_parent(bazel->path) : "",
                path_parent(program), folder_exists(tools) ? tools : "");
    if (str_empty(bazel->path) && draft->choices->bazel)
        folders.items[0] = str_format("%s/" OWN_BAZEL_FORMAT, user_home(), draft->choices->bazel);
    FOR_EACH (const char *, folder, folders)
        if (**folder && !strlist_has(STRLIST("/usr/bin", "/bin", "/usr/local/bin"), *folder))
            strlist_add_once(&draft->recipe.path, *folder);
    if (bazel->is_bazelisk && draft->choices->bazel)
        set(draft, "USE_BAZEL_VERSION", draft->choices->bazel);
    set_and_confirm(draft, "PYTHON_BIN_PATH", program);
    if (environment_is_apart(&python->environment))
        set_and_confirm(draft, "PYTHON_LIB_PATH", environment_site(&python->environment));
    set(draft, "USE_DEFAULT_PYTHON_LIB_PATH", "1");
}

static const char *capabilities_of(const Draft *draft)
{
    StrList capabilities = {0};
    FOR_EACH (const Target, target, draft->choices->targets)
        strlist_add(&capabilities, capability_of(target->sm));
    return str_join(capabilities, ",");
}

static void add_switches(Draft *draft)
{
    StrList off = STRLIST("TF_NEED_ROCM", "TF_SET_ANDROID_WORKSPACE");
    if (!draft->checkout->is_hermetic)
        strlist_add(&off, "TF_NEED_TENSORRT");
    if (!is_from(draft, LIKELY_FIRST_TENSORFLOW_NOT_ASKING_FOR_SYCL))
        strlist_extend(&off, STRLIST("TF_NEED_OPENCL_SYCL", "TF_DOWNLOAD_CLANG", "TF_NEED_MPI",
                                     "TF_CONFIGURE_IOS"));
    if (!is_from(draft, FIRST_TENSORFLOW_WITH_CUDA_PATHS))
        strlist_extend(&off, STRLIST("TF_NEED_GCP", "TF_NEED_HDFS", "TF_NEED_S3", "TF_NEED_AWS",
                                     "TF_NEED_KAFKA", "TF_NEED_IGNITE", "TF_NEED_NGRAPH",
                                     "TF_NEED_GDR", "TF_NEED_VERBS", "TF_NEED_OPENCL"));
    set(draft, "TF_NEED_CUDA", "1");
    FOR_EACH (const char *, name, off)
        suggest(draft, *name, "0");
    if (!is_from(draft, FIRST_TENSORFLOW_WITH_CUDA_PATHS))
        suggest(draft, "TF_NEED_JEMALLOC", "1");
    if (!is_from(draft, LIKELY_FIRST_TENSORFLOW_NOT_ASKING_FOR_XLA))
        suggest(draft, "TF_ENABLE_XLA",
                is_from(draft, LIKELY_FIRST_TENSORFLOW_WITH_XLA_BY_DEFAULT) ? "1" : "0");
    /* Old releases would take -march=native, and the wheel should outlive this processor. */
    suggest(draft, "CC_OPT_FLAGS", "-Wno-sign-compare");
}

static void add_nccl(Draft *draft)
{
    const AddOn *nccl =
        add_on_at(&draft->distro->toolkits.nccl, draft->distro->build.toolkit.nccl_root);
    if (!nccl || str_empty(nccl->header_version) || str_empty(nccl->library)) {
        /* Each of these means: fetch its source. */
        set(draft, "TF_NCCL_VERSION",
            is_from(draft, LIKELY_FIRST_TENSORFLOW_FETCHING_NCCL)
                ? ""
                : LIKELY_NCCL_THAT_OLD_TENSORFLOW_FETCHES);
        return;
    }
    set(draft, "TF_NCCL_VERSION", str_format("%lld", version_part(nccl->header_version, 0)));
    set(draft, "NCCL_INSTALL_PATH", nccl->root);
    set(draft, "NCCL_HDR_PATH", path_parent(nccl->header));
}

static void add_installed_cuda(Draft *draft)
{
    const BuildToolkit *toolkit = &draft->distro->build.toolkit;
    const FrameworkBuild *tested =
        framework_build(descriptor_named("tensorflow"), draft->checkout->version, NULL);
    const char *cuda =
        str_or(draft->choices->cuda, str_or(toolkit->wanted, tested ? tested->cuda : NULL));
    const char *cudnn = str_or(draft->choices->cudnn, tested ? tested->cudnn : NULL);
    const char *root =
        str_or(toolkit->root, str_format("%s/.local/cuda-%s", user_home(), str_or(cuda, "")));
    StrList roots = STRLIST(root);
    FOR_EACH (const char *, other, toolkit->search_roots)
        strlist_add_once(&roots, *other);
    strlist_add_once(&roots, str_or(toolkit->cudnn_root, root));
    set_and_confirm(draft, "TF_CUDA_VERSION", cuda);
    set_and_confirm(draft, "TF_CUDNN_VERSION", str_format("%lld", version_part(cudnn, 0)));
    if (is_from(draft, FIRST_TENSORFLOW_WITH_CUDA_PATHS)) {
        set_and_confirm(draft, "TF_CUDA_PATHS", str_join(roots, ","));
        /* Set, this would narrow the search to one folder. ./configure writes it by itself. */
        strlist_add(&draft->recipe.confirmed, str_format("CUDA_TOOLKIT_PATH=%s", root));
    } else {
        set_and_confirm(draft, "CUDA_TOOLKIT_PATH", root);
    }
    set(draft, "CUDNN_INSTALL_PATH", str_or(toolkit->cudnn_root, root));
    add_nccl(draft);
    set_and_confirm(draft, "TF_CUDA_COMPUTE_CAPABILITIES", capabilities_of(draft));
}

static void add_compiler(Draft *draft)
{
    const Compiler *compiler = draft->choices->compiler;
    bool is_clang = compiler && compiler->is_clang;
    set(draft, "TF_CUDA_CLANG", is_clang ? "1" : "0");
    set_and_confirm(draft, is_clang ? "CLANG_CUDA_COMPILER_PATH" : "GCC_HOST_COMPILER_PATH",
                    compiler ? compiler->cc : "/usr/bin/gcc");
}

StrList bazel_resource_flags(const char *bazel, long long jobs, long long memory_bytes)
{
    long long megabytes = memory_bytes / MIB;
    StrList flags = STRLIST(str_format("--jobs=%lld", jobs));
    if (!bazel || version_compare(bazel, FIRST_BAZEL_WITH_NAMED_RESOURCES) >= 0)
        strlist_add(&flags, str_format("--local_resources=memory=%lld", megabytes));
    else if (version_compare(bazel, FIRST_BAZEL_WITH_RAM_RESOURCES) >= 0)
        strlist_add(&flags, str_format("--local_ram_resources=%lld", megabytes));
    else
        strlist_add(&flags, str_format("--local_resources=%lld,%lld,1.0", megabytes, jobs));
    return flags;
}

/* The version that will run: the one at hand if it is of the needed major. */
static const char *bazel_version(const Draft *draft)
{
    const char *present = draft->distro->build.bazel.version;
    const char *needed = draft->choices->bazel;
    return version_is_valid(present) &&
                   (!needed || version_part(present, 0) == version_part(needed, 0))
               ? present
               : needed;
}

static void add_commands(Draft *draft, StrList arguments)
{
    BuildRecipe *recipe = &draft->recipe;
    const Checkout *checkout = draft->checkout;
    const char *python = draft->distro->python.environment.python_version;
    bool has_wheel_target = is_from(draft, FIRST_TENSORFLOW_WITH_WHEEL_TARGET);
    StrList argv = STRLIST("bazel", "build",
                           has_wheel_target ? "--repo_env=WHEEL_NAME=tensorflow" : "--config=opt",
                           "--config=cuda");
    if (draft->choices->adds_nvcc)
        strlist_add(&argv, "--config=cuda_nvcc");
    /* A config of the checkout's can set capabilities too, and the command line has the last word.
     */
    if (checkout->is_hermetic)
        strlist_extend(&argv, STRLIST("--config=cuda_wheel",
                                      str_format("--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=%s",
                                                 capabilities_of(draft))));
    if (is_from(draft, LIKELY_FIRST_TENSORFLOW_WITH_PYWRAP_RULES))
        strlist_add(&argv, "--repo_env=USE_PYWRAP_RULES=1");
    if (is_from(draft, LIKELY_FIRST_TENSORFLOW_WITH_OWN_PYTHON) && !str_empty(python))
        strlist_add(&argv, str_format("--repo_env=%s_PYTHON_VERSION=%s",
                                      checkout->is_hermetic ? "HERMETIC" : "TF", python));
    strlist_extend(&argv, bazel_resource_flags(bazel_version(draft), draft->choices->jobs,
                                               draft->choices->memory_bytes));
    strlist_extend(&argv, STRLIST("--verbose_failures", "--curses=no", "--color=no"));
    strlist_add(&argv, has_wheel_target ? "//" PIP_PACKAGE ":wheel"
                                        : "//" PIP_PACKAGE ":build_pip_package");
    strlist_extend(&argv, arguments);
    recipe->bazel = argv;
    recipe->wheel_folder =
        has_wheel_target ? path_join(checkout->folder, "bazel-bin/" PIP_PACKAGE "/wheel_house")
                         : path_join(recipe->work, "wheel");
    if (!has_wheel_target)
        recipe->packaging =
            STRLIST("./bazel-bin/" PIP_PACKAGE "/build_pip_package", recipe->wheel_folder);
}

BuildRecipe tensorflow_recipe(const DistroFacts *distro, const TensorflowChoices *choices,
                              const char *work, StrList bazel_arguments)
{
    Draft draft = {.recipe = {.checkout = distro->build.checkout.folder, .work = work},
                   .distro = distro,
                   .checkout = &distro->build.checkout,
                   .choices = choices};
    add_programs(&draft);
    add_switches(&draft);
    if (draft.checkout->is_hermetic) {
        set_and_confirm(&draft, "HERMETIC_CUDA_VERSION", choices->cuda);
        set_and_confirm(&draft, "HERMETIC_CUDNN_VERSION", choices->cudnn);
        set_and_confirm(&draft, "HERMETIC_CUDA_COMPUTE_CAPABILITIES", capabilities_of(&draft));
    } else {
        add_installed_cuda(&draft);
    }
    add_compiler(&draft);
    add_commands(&draft, bazel_arguments);
    return draft.recipe;
}
