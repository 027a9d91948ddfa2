/* What an install of a toolkit reads beside NVIDIA's manifests. */
#include "tests/fuzz/fuzz.h"

#include "shared/base/unicode.h"
#include "shared/download/entry_name.h"
#include "shared/download/simple_index.h"
#include "shared/probe/math_header.h"
#include "shared/steps/variable.h"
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

FUZZ_TARGET(zip_entry_name)
{
    if (entry_name_escapes(input.data) || !entry_name_suits_windows(input.data))
        return;
    const char *path = str_replace(str_format("top/%s/", input.data), "\\", "/");
    REQUIRE(!str_starts(path, "top//") && !str_contains(path, "/../") && !str_contains(path, ":") &&
            !str_contains(path, " /"));
}

/* Whatever the user's Path is, an entry that is put in front comes out again without a trace. */
FUZZ_TARGET(user_path)
{
    FileState before = {true, bytes_of(input.data)};
    REQUIRE(file_state_eq(path_of_entries(path_entries(before)), before));
    if (str_contains(input.data, "C:\\new") || str_has_control(input.data) ||
        !unicode_is_valid_utf8(before.content))
        return;
    FileState after = {true, bytes_of(str_format("C:\\new;%s", input.data))};
    FileState later = {true, bytes_of(str_format("%s;later", after.content.data))};
    REQUIRE(str_eq(path_changed_alike(after, before, later).content.data,
                   str_format("%s;later", input.data)));
}
