#include "tests/unit/test.h"

#include "shared/indexes/indexes.h"
#include "shared/install/index_listing.h"
#include "win/download/tar.h"

#include <string.h>

static const size_t block = 512;

static Bytes tar_with(const char *path, const char *size)
{
    char *tar = mem_alloc(3 * block);
    memcpy(tar, path, strlen(path) + 1);
    memcpy(tar + 124, size, strlen(size) + 1);
    tar[156] = '0';
    memcpy(tar + block, "content", sizeof "content");
    return (Bytes){tar, 3 * block};
}

TEST(a_tar_file_gives_its_files_unless_it_is_cut_or_leaves_its_folder)
{
    TarFiles files;
    EXPECT(tar_read(tar_with("Library/bin/a.dll", "00000000007"), &files) && files.count == 1);
    EXPECT_TEXT(files.items[0].path, "Library/bin/a.dll");
    EXPECT_NUMBER(files.items[0].content.size, 7);
    EXPECT(!tar_read(bytes_slice(tar_with("a", "7"), 0, 2 * block), &files));
    EXPECT(!tar_read(tar_with("a", "77777777777"), &files));
    EXPECT(!tar_read(tar_with("Library/bin/../../../a", "7"), &files));
    EXPECT(!tar_read(tar_with("Library/bin/..\\a", "7"), &files));
}

TEST(an_index_gives_windows_its_own_wheels_and_a_folder_its_address)
{
    IndexListing listing = {.address = "http://127.0.0.1/whl/"};
    listing_add_page(&listing, "torch", "13.0",
                     "<a href='torch-2.16.0+cu130-cp311-cp311-win_amd64.whl'></a>"
                     "<a href='torch-2.17.0+cu130-cp311-cp311-linux_x86_64.whl'></a>");
    EXPECT_TEXT(listing.builds.count == 1 ? listing.builds.items[0].version : NULL, "2.16");
    EXPECT_TEXT(str_join(pip_conf_options("[global]\r\nfind-links = D:\\wheels\r\n"), ""),
                "--find-links file:///D:/wheels");
}
