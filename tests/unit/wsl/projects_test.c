#include "tests/unit/test.h"

#include "shared/base/requirement.h"
#include "shared/projects/ask.h"
#include "shared/projects/placeholders.h"
#include "shared/projects/project_file.h"
#include "shared/projects/suit.h"

/* A project that gives the first of these answers that meets the demand's limits and pins. */
typedef struct {
    StrList answers;
    const char *forbidden; /* A requirement that clashes with its own. */
} MadeUpProject;

static bool meets(const Resolution *resolution, StrList requirements)
{
    FOR_EACH (const char *, text, requirements) {
        Requirement requirement = requirement_parse(*text);
        const ResolvedPackage *package = resolved_by_pip(resolution, requirement.name);
        if (package && !version_satisfies(package->version, requirement.specifier))
            return false;
    }
    return true;
}

static Resolution answer_of(const char *pins)
{
    return resolution_of_uv(str_format(" + %s", str_replace(pins, " ", "\n + ")));
}

static Error resolve(void *context, const Demand *demand, Resolution *resolution)
{
    const MadeUpProject *project = context;
    FOR_EACH (const char *, answer, project->answers) {
        *resolution = answer_of(*answer);
        if (meets(resolution, demand->limits) &&
            !strlist_has(demand->requirements, project->forbidden))
            return NULL;
    }
    return tool_complaint("No solution found");
}

/* Gives the words that are added to the project's, or the error. */
static const char *suited(int sm, MadeUpProject project)
{
    Suitor suitor = {.resolve = resolve,
                     .context = &project,
                     .file = "FILE",
                     .constraints = {.driver = "581.57",
                                     .driver_cuda = "13.0",
                                     .oldest_sm = sm,
                                     .newest_sm = sm,
                                     .python = "3.11"}};
    Resolution wanted = answer_of(project.answers.items[0]);
    Suit suit;
    Error error = suit_wheels(&suitor, &wanted, &suit);
    return error ? error
                 : str_join(demand_words(&suit.demand, &(PackageSources){.torch_index = "I"}), " ");
}

#define SUITED(sm, ...) suited(sm, (MadeUpProject){.answers = STRLIST(__VA_ARGS__)})

TEST(a_project_keeps_its_own_build_only_where_that_runs)
{
    const char *of_pypi = "torch==2.8.0 torchaudio==2.8.0 nvidia-cuda-runtime-cu12==12.8.90";
    EXPECT_TEXT(SUITED(89, of_pypi), "");
    EXPECT_TEXT(SUITED(61, of_pypi), "torch==2.8.0+cu126 torchaudio==2.8.0+cu126 --find-links "
                                     "I/cu126/torch/ --find-links I/cu126/torchaudio/");
    EXPECT_TEXT(SUITED(89, "torch==2.5.1+cu118"), "");
    EXPECT_PART(SUITED(89, "torch==2.8.0+cpu"), "torch==2.8.0+cu128");
    EXPECT_TEXT(SUITED(89, "einops==0.8.1 tensorflow-cpu==2.19.0"), "");
}

TEST(a_project_moves_to_a_release_that_runs_only_if_it_allows_one)
{
    EXPECT_PART(SUITED(61, "torch==2.15.0", "torch==2.14.1", "torch==2.8.0"),
                "torch==2.14.1+cu126");
    Error refusal = SUITED(120, "torch==2.5.1");
    EXPECT_NUMBER(error_exit_code(refusal), EXIT_CHECK_FAILED);
    EXPECT_PART(refusal, "nearest release that works is PyTorch 2.7");
}

TEST(a_release_beyond_the_data_is_judged_by_its_cuda)
{
    EXPECT_TEXT(SUITED(89, "torch==2.99.0 nvidia-cuda-runtime==13.0.96"), "");
    EXPECT_PART(SUITED(61, "torch==2.99.0 nvidia-cuda-runtime==13.0.96", "torch==2.8.0"),
                "2.8.0+cu126");
}

TEST(a_project_gets_the_libraries_and_pins_that_its_framework_needs)
{
    EXPECT_PART(SUITED(89, "tensorflow==2.19.0"), "tensorflow[and-cuda]==2.19.0");
    EXPECT_TEXT(SUITED(89, "tensorflow==2.19.0 nvidia-cuda-runtime-cu12==12.5.82"), "");
    EXPECT_PART(SUITED(61, "jax==0.9.2"), "jax[cuda12]==0.9.2");
    EXPECT_PART(SUITED(61, "jax==0.9.2 jax-cuda13-plugin==0.9.2"), "With CUDA 12 it can");
    MadeUpProject old = {.answers = STRLIST("torch==2.2.2+cu121 numpy==2.1.0")};
    EXPECT_TEXT(suited(89, old), "numpy<2");
    old.forbidden = "numpy<2";
    EXPECT_TEXT(suited(89, old), "");
}

TEST(a_projects_other_gpu_packages_are_planned_with_it)
{
    EXPECT_PART(SUITED(89, "ctranslate2==4.7.0"), "nvidia-cublas-cu12");
    EXPECT_PART(SUITED(61, "torch==2.8.0 flash-attn==2.8.3"),
                "flash-attn 2.8.3, which cannot run here");
    EXPECT_TEXT(SUITED(89, "cupy-cuda12x==13.4.0 onnxruntime==1.22.0"), "");
}

static const char *lacking_torch(const char *said)
{
    ResolvedPackage release = release_that_lacked_torch(
        str_format("%s\nModuleNotFoundError: No module named 'torch'", said));
    return release.name ? str_format("%s %s", release.name, release.version) : "none";
}

TEST(a_tools_complaint_names_the_release_whose_build_lacked_torch)
{
    EXPECT_TEXT(lacking_torch("  x Failed to build `flash-attn==2.7.4.post1`"),
                "flash-attn 2.7.4.post1");
    EXPECT_TEXT(lacking_torch("Failed to download and build `mamba-ssm==2.2`"), "mamba-ssm 2.2");
    EXPECT_TEXT(lacking_torch("Collecting a\n  Using cached a-1.tar.gz\nCollecting flash-attn\n"
                              "  Downloading flash_attn-2.8.3.tar.gz (8.4 MB)"),
                "flash-attn 2.8.3");
    EXPECT_TEXT(lacking_torch("  Downloading https://host/a%20b/Torch-Scatter-2.1.zip (9 kB)"),
                "torch-scatter 2.1");
    EXPECT_TEXT(
        lacking_torch("Processing /my (old) files/causal_conv1d-1.5.0.tar.gz (from -r a/b)"),
        "causal-conv1d 1.5.0");
    EXPECT_TEXT(lacking_torch("  Using cached a-1.tar.gz\nCollecting git+https://host/apex"),
                "none");
    EXPECT_TEXT(lacking_torch("Failed to build `apex @ git+https://host/apex`"), "none");
    EXPECT_TEXT(lacking_torch("Failed to build `a==1/../../b`"), "none");
    EXPECT(!release_that_lacked_torch("Failed to build `a==1`\nNo module named 'numpy'").name);
}

TEST(uv_tells_a_version_also_for_an_address)
{
    Resolution resolution = resolution_of_uv(
        "Using CPython 3.12.3 interpreter at: /usr/bin/python3\n - torch==1.0\n + app @ "
        "file:///app\n"
        " + Torch @ "
        "https://example.org/torch-2.8.0%2Bcu128-cp312-cp312-linux_x86_64.whl#sha256=0\n");
    EXPECT_TEXT(resolution.python, "3.12");
    EXPECT_TEXT(resolved_by_pip(&resolution, "torch")->version, "2.8.0+cu128");
    EXPECT_TEXT(resolved_by_pip(&resolution, "app")->version, "");
}

TEST(conda_is_asked_for_another_build_only_if_the_given_one_cannot_run)
{
    const char *format =
        "{\"actions\": {\"LINK\": [{\"name\": \"pytorch\", \"version\": \"2.9.1\", "
        "\"build\": \"%s\"}, {\"name\": \"cuda-version\", \"version\": \"%s\"}]}}";
    Constraints pascal = {
        .driver = "581.57", .driver_cuda = "13.0", .oldest_sm = 61, .newest_sm = 61};
    const char *rows[][3] = {{"cuda129_mkl", "12.9", ""},
                             {"cuda130_mkl", "13.0", "pytorch * *cu*; cuda-version >=8.0,<=12.9"},
                             {"cpu_mkl", "12.9", "pytorch * *cu*; cuda-version >=8.0,<=12.9"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Resolution resolution;
        EXPECT_TEXT(
            resolution_of_conda(bytes_of(str_format(format, rows[i][0], rows[i][1])), &resolution),
            NULL);
        EXPECT_TEXT(str_join(suit_conda_demand(&resolution, &pascal).specs, "; "), rows[i][2]);
    }
}

TEST(only_pip_and_uv_read_utf16)
{
    Bytes marked = LITERAL("\xFF\xFEt\0o\0r\0c\0h\0");
    EXPECT_TEXT(project_encoding_error(PROJECT_REQUIREMENTS, marked), NULL);
    EXPECT_PART(project_encoding_error(PROJECT_CONDA, marked), "UTF-16");
    EXPECT_PART(project_encoding_error(PROJECT_REQUIREMENTS, LITERAL("t\0o\0r\0c\0h\0")), "UTF-16");
}
