#include "tests/unit/test.h"

#include "shared/download/simple_index.h"
#include "wsl/download/zip.h"

#define DIGEST "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

TEST(an_index_page_gives_absolute_addresses_and_plain_names)
{
    IndexFiles files = simple_index_parse(
        "<a href=\"https://files.test/a-1%2Bcu12.whl#sha256=" DIGEST "\">a</a><br>\n"
        "<a data-requires-python='&gt;=3' href='../../b-1.whl?x=1&amp;y=2#md5=0'>b</a>"
        "<a href=\"/c-1.whl\"></a><a href=\"//cdn.test/d-1.whl\"></a>"
        "<a href=\"e-1.whl\" data-yanked=\"\"></a><a href=\"$(id).whl\"></a><a href=",
        "https://index.test/simple/a/");
    StrList urls = {0};
    FOR_EACH (const IndexFile, file, files)
        strlist_add(&urls, file->url);
    EXPECT_TEXT(str_join(urls, " "), "https://files.test/a-1%2Bcu12.whl "
                                     "https://index.test/simple/a/../../b-1.whl?x=1&y=2 "
                                     "https://index.test/c-1.whl https://cdn.test/d-1.whl");
    EXPECT_TEXT(files.items[0].name, "a-1+cu12.whl");
    EXPECT_TEXT(files.items[0].sha256, DIGEST);
    EXPECT(!files.items[1].sha256);
}

/* One stored file, which holds "hi", under a name of four letters. */
#define ZIP_OF(name)                                                                               \
    LITERAL("PK\3\4\0\0\0\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\2\0\0\0\4\0\0\0" name "hi"                 \
            "PK\1\2\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\2\0\0\0\4\0\0\0\0\0\0\0\0\0\0\0\xC0\1" \
            "\0\0\0\0" name "PK\5\6\0\0\0\0\1\0\1\0\x32\0\0\0\x24\0\0\0\0\0")

TEST(a_zip_is_whole_and_stays_in_its_folder)
{
    ZipFiles files;
    Bytes zip = ZIP_OF("a/uv");
    EXPECT(!zip_parse(zip, &files));
    EXPECT_NUMBER(files.count, 1);
    FOR_EACH (const ZipFile, file, files)
        EXPECT(str_eq(file->path, "a/uv") && file->is_executable &&
               bytes_eq(file->data, bytes_of("hi")));
    for (size_t size = 0; size < zip.size; size++)
        EXPECT_PART(zip_parse(bytes_slice(zip, 0, size), &files), "no whole zip");
    EXPECT_PART(zip_parse(ZIP_OF("../a"), &files), "outside");
    EXPECT_PART(zip_parse(ZIP_OF("/etc"), &files), "outside");
}
