/* What an install of a toolkit reads beside NVIDIA's manifests. */
#include "tests/fuzz/fuzz.h"

#include "shared/download/simple_index.h"
#include "shared/probe/math_header.h"
#include "wsl/download/zip.h"

FUZZ_TARGET(math_header)
{
    StrList functions = STRLIST("cospi", "sinpi", "rsqrt");
    const char *mended = math_header_mended(input.data, functions);
    REQUIRE(math_header_clashes(mended, functions).count == 0);
    REQUIRE(str_eq(mended, input.data) == (math_header_clashes(input.data, functions).count == 0));
}

FUZZ_TARGET(simple_index)
{
    IndexFiles files = simple_index_parse(input.data, "https://index.test/simple/a/");
    FOR_EACH (const IndexFile, file, files)
        REQUIRE(str_starts(file->url, "http") && !str_contains(file->name, "/"));
}

FUZZ_TARGET(zip)
{
    ZipFiles files;
    if (zip_parse(input, &files))
        return;
    FOR_EACH (const ZipFile, file, files)
        REQUIRE(*file->path != '/' && !str_contains(str_format("/%s/", file->path), "/../") &&
                file->data.data + file->data.size <= input.data + input.size);
}
