/* What NVIDIA's software and Python's packages say of themselves. */
#include "tests/fuzz/fuzz.h"

#include "shared/base/toml.h"
#include "shared/base/version.h"
#include "shared/compat/messages.h"
#include "shared/download/manifest.h"
#include "shared/indexes/toml_indexes.h"
#include "shared/install/own_file.h"
#include "shared/os/files.h"
#include "shared/probe/driver.h"
#include "shared/probe/packages.h"
#include "shared/probe/toolkit_files.h"
#include "shared/python/environment.h"
#include "shared/software/package_records.h"
#include "wsl/recovery/environment_record.h"

FUZZ_TARGET(manifest)
{
    Archives archives = {0};
    if (manifest_parse(input, LINUX_PLATFORM, STRLIST("cuda_nvcc", "cudnn", "libnccl"), "12.6",
                       &archives))
        archives = manifest_all_archives(input);
    FOR_EACH (const Archive, archive, archives)
        REQUIRE(*archive->file != '/' && !str_contains(archive->file, "..") && archive->size > 0);
}

/* A file's name, and then its start. */
FUZZ_TARGET(own_file)
{
    const char *path = path_join("/downloads", take_line(&input));
    machine_add_file(path, input);
    OwnFile file;
    REQUIRE(own_file_identify(path, NULL, &file) || file.archive.name);
}

FUZZ_TARGET(toolkit_files)
{
    StrList names = STRLIST("version.json", "version.txt", "include/cuda.h", "include/cudnn.h",
                            "include/crt/host_config.h");
    FOR_EACH (const char *, name, names)
        machine_add_file(path_join("/cuda", *name), input);
    const char *version = toolkit_version("/cuda");
    REQUIRE(!*version || version_length(version) == 2);
    cudnn_header("/cuda", &version);
    toolkit_compiler_limits("/cuda");
}

/* The files of an environment in /env, with its packages in /site. */
FUZZ_TARGET(packages)
{
    machine_add_files(input);
    Packages packages = {0};
    StrList leftovers = {0};
    site_read("/site", conda_packages("/env"), &packages, &leftovers);
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        framework_read(descriptor, STRLIST("/site"), packages);
    Environment environment = environment_at("/env");
    UserIndexes indexes = user_indexes((StrList){0});
    if (environment.root)
        environment_record_read(&environment, "/site", &indexes, &(EnvironmentRecord){0});
}

/* A requirement, and then the text of every build file and of two twins' RECORD. */
FUZZ_TARGET(build_files)
{
    const char *requirement = take_line(&input);
    Distributions all = {0};
    FOR_ROWS (KnownPackage, known, known_packages) {
        FOR_ROWS (BuildStatement, statement, known->statements)
            machine_add_file(path_join("/site", statement->file), input);
        *LIST_ADD(all) = (Distribution){.name = known->distributions.items[0],
                                        .version = "1",
                                        .site = "/site",
                                        .requirements = STRLIST(requirement)};
    }
    machine_add_file("/site/cupy-1.dist-info/RECORD", input);
    FOR_EACH (Distribution, each, all)
        if (str_starts(each->name, "cu"))
            each->files = STRLIST("a.so");
    PackageRecords records = probe_package_records(all, &(Environment){0}, (StrList){0});
    FOR_EACH (const DescribedPackage, package, records.described)
        REQUIRE(!package->cuda ||
                (version_is_valid(package->cuda) && version_length(package->cuda) <= 2));
}

FUZZ_TARGET(toml)
{
    json_t *root = NULL;
    REQUIRE(toml_parse(input.data, &root) || json_is_object(root));
    uv_toml_options(input.data, "/project");
}

/* As nvidia-smi, as the child that asks the driver, and as a trial that has failed. */
FUZZ_TARGET(tool_output)
{
    machine_add_file("/output/nvidia-smi", input);
    DriverProbe probe = smi_probe_start("nvidia-smi", true, (StrList){0}, 8);
    DriverAnswer answer = smi_probe_finish(&probe, true);
    REQUIRE(answer.outcome == RUN_WORKED ? answer.gpus.count > 0 : !str_empty(answer.message));
    machine_add_file("/output/ask-driver", input);
    probe = driver_probe_start("cuda", "libcuda.so.1", (StrList){0}, 8);
    driver_probe_finish(&probe);
    known_error_in(input.data);
    known_noise_in(input.data);
    last_error_line(input.data);
}
