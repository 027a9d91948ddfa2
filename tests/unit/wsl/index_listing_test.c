#include "tests/unit/test.h"

#include "shared/install/index_listing.h"

TEST(a_page_of_an_index_gives_releases_and_their_pythons)
{
    static const char *const names[] = {
        "2.9.1%2Bcu130-cp39-cp39-manylinux_2_28_x86_64.whl#sha256=1",
        "2.16.0+cu130-cp314-cp314t-manylinux_2_28_x86_64.whl",
        "2.16.1+cu130-cp311-cp311-linux_x86_64.whl",
        "2.16.0+cu130-cp310-cp310-win_amd64.whl",
        "2.17.0-cp312-cp312-linux_aarch64.whl",
        "2.18.0.dev1+cu130-cp312-cp312-linux_x86_64.whl",
        "2.19.0.tar.gz",
        "---.whl"};
    IndexListing listing = {.address = "http://127.0.0.1/whl/"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        listing_add_page(&listing, "torch", "13.0",
                         str_format("<a href=\"/whl/cu130/torch-%s\">x</a>", names[i]));
    listing_add_page(&listing, "torch", "13.2", "<a href='torch-2.16.0%2Bcu132-py3-none-any.whl'>");
    StrList found = {0};
    FOR_EACH (const ListedBuild, build, listing.builds)
        strlist_add(&found,
                    str_format("%s/%s %s-%s", build->version, build->cuda,
                               str_or(build->first_python, ""), str_or(build->last_python, "")));
    EXPECT_TEXT(str_join(found, ", "), "2.16/13.2 -, 2.16/13.0 3.11-3.14, 2.9/13.0 3.9-3.9");
}
