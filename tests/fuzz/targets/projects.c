/* A project's files, and what its tools answer. */
#include "tests/fuzz/fuzz.h"

#include "shared/base/unicode.h"
#include "shared/os/files.h"
#include "shared/projects/ask.h"
#include "shared/projects/placeholders.h"
#include "shared/projects/project_file.h"
#include "shared/projects/suit.h"

/* A file's name, and then its content. */
FUZZ_TARGET(project_file)
{
    const char *path = path_join("/app", take_line(&input));
    machine_add_file(path, input);
    ProjectFile file;
    Error error = project_file_open(path, &file);
    REQUIRE(error || unicode_is_valid_utf8(bytes_of(file.text)));
}

static Error resolve_alike(void *context, const Demand *demand, Resolution *resolution)
{
    (void)demand;
    *resolution = *(const Resolution *)context;
    return NULL;
}

FUZZ_TARGET(resolution)
{
    const char *text = mem_copy(input.data, input.size);
    Resolution resolution = resolution_of_uv(text);
    if (resolution_of_pip(input, &resolution) && resolution_of_conda(input, &resolution))
        resolution_of_pixi(input, &resolution);
    Suitor suitor = {.resolve = resolve_alike,
                     .context = &resolution,
                     .file = "requirements.txt",
                     .constraints = {.driver_cuda = "13.0", .oldest_sm = 61, .newest_sm = 61}};
    Suit suit;
    if (!suit_wheels(&suitor, &resolution, &suit))
        FOR_EACH (const IndexedPackage, build, suit.demand.builds)
            REQUIRE(str_contains(build->version, "+cu"));
    suit_conda_demand(&resolution, &suitor.constraints);
    REQUIRE(*tool_complaint(text));
    ResolvedPackage release = release_that_lacked_torch(text);
    REQUIRE(!str_contains(release.name, "/") && !str_contains(release.version, "/"));
}
