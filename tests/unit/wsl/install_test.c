#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/download/progress.h"
#include "shared/download/source.h"

#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static Error parse_entry(const char *path, const char *digest, const char *size, Archives *archives)
{
    const char *text =
        str_format("{\"cudnn\": {\"version\": \"9.5\", \"linux-x86_64\": {\"cuda12\": "
                   "{\"relative_path\": \"%s\", \"sha256\": \"%s\", \"size\": %s}}}}",
                   path, digest, size);
    return manifest_parse(bytes_of(text), LINUX_PLATFORM, STRLIST("cudnn", "absent"), "12.6",
                          archives);
}

TEST(a_manifest_gives_the_variant_for_that_cuda)
{
    Archives archives = {0};
    EXPECT(!parse_entry("cudnn/a.tar.xz", DIGEST, "\"12\"", &archives));
    EXPECT(!parse_entry("cudnn/a.tar.xz", DIGEST, "12", &archives));
    EXPECT_NUMBER(archives.count, 2);
    FOR_EACH (const Archive, archive, archives)
        EXPECT(archive->size == 12 && str_eq(archive->version, "9.5"));
}

TEST(a_manifest_is_not_trusted)
{
    static const char *const paths[] = {"../a", "/etc/a", "a/../../b",  "a/",
                                        "",     "a/-x",   "http://b/a", "a\\\\b"};
    Archives archives = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        EXPECT_PART(parse_entry(paths[i], DIGEST, "1", &archives), "no plain path");
    EXPECT_PART(parse_entry("a", "abcd", "1", &archives), "SHA-256");
    EXPECT_PART(parse_entry("a", DIGEST, "-1", &archives), "size");
}

TEST(only_a_proxy_on_loopback_in_wsl_is_explained)
{
    EXPECT_PART(proxy_advice("localhost:7890", true), "mirrored");
    EXPECT(!proxy_advice("localhost:7890", false) && !proxy_advice("http://proxy.invalid", true));
    EXPECT(!proxy_advice(NULL, true));
}

TEST(progress_shows_speed_and_time_left)
{
    char line[160];
    progress_format(&(Progress){.total = 400 * MIB,
                                .received = 100 * MIB,
                                .archives = 3,
                                .unpacked = 1,
                                .bytes_per_second = 4.0 * MIB},
                    line, sizeof line);
    EXPECT_TEXT(line, "[#####               ] 100/400 MB  4.0 MB/s  1:15 left  1/3 unpacked");
}
