/* What a build from source reads. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/targets/promises.h"

#include "wsl/compile/run_settings.h"
#include "wsl/probe/probes.h"
#include "wsl/tensorflow_build/bazel.h"
#include "wsl/tensorflow_build/configure.h"
#include "wsl/tensorflow_build/probe.h"

/* The files of a distro, with a checkout in /tf. */
FUZZ_TARGET(checkout)
{
    machine_add_files(input);
    Facts gathered = {0};
    DistroFacts *distro = &LIST_ADD(gathered.distros)->facts;
    gathered.distros.items[0].contact.freshness = FACTS_LIVE;
    *distro = probe_distro(SHELL_AT_LOGIN, NULL, 8);
    if (probe_checkout("/tf", &distro->build.checkout))
        return;
    probe_build(distro, 8);
    Facts facts;
    REQUIRE(!facts_from_json(facts_to_json(&gathered), &facts));
    require_sound_reports(&facts);

    TensorflowChoices choices = tensorflow_choices(NULL, distro);
    BuildRecipe recipe = tensorflow_recipe(distro, &choices, "/work", (StrList){0});
    recipe_script(&recipe, 300);
    RunSettings settings;
    run_settings(&gathered, NULL, 8, &settings);
}

/* As what ./configure has written, and as what Bazel prints. */
FUZZ_TARGET(build_output)
{
    configuration_mismatch(input.data,
                           STRLIST("CUDA_TOOLKIT_PATH=/cuda", "TF_CUDA_VERSION=11.2",
                                   "TF_CUDA_COMPUTE_CAPABILITIES=8.6", "PYTHON_BIN_PATH=/python"));
    machine_add_file("/output/bazel", input);
    Facts facts = {0};
    LIST_ADD(facts.distros)->facts.python.environment.python_version = "3.11";
    REQUIRE(!build_wheel(&facts, &(BuildRecipe){.bazel = STRLIST("bazel")}, (StrList){0}, 4,
                         "/dev/null"));
    require_safe_for_terminal(machine_printed());
}
