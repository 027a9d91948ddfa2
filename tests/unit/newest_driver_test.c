#include "shared/compat/driver.h"
#include "shared/download/digest.h"
#include "shared/download/newest_driver.h"
#include "tests/unit/test.h"

static NewestDriver parsed(const char *members)
{
    NewestDriver newest;
    newest_driver_parse(bytes_of(str_format("{\"IDS\": [{\"downloadInfo\": {%s}}]}", members)),
                        &newest);
    return newest;
}

TEST(a_card_is_known_by_its_model_and_the_chassis)
{
    EXPECT_NUMBER(product_id_in_table("NVIDIA GeForce RTX 4070", true), 1015);
    EXPECT_NUMBER(product_id_in_table("NVIDIA GeForce RTX 4070 Super", false), 1039);
    EXPECT_NUMBER(product_id_in_table("NVIDIA GeForce RTX 4070 Laptop GPU", false), 1006);
    EXPECT_NUMBER(product_id_in_table("NVIDIA GeForce GTX 1060 6GB", false), 817);
    EXPECT_NUMBER(product_id_in_table("GeForce GTX 1060 with Max-Q Design", true), 821);
    EXPECT_NUMBER(product_id_in_table("NVIDIA GeForce RTX 407", false), 0);
    EXPECT_NUMBER(product_id_in_listing("NVIDIA X 1", "<Name>X 1</Name><Value>99999999999"), 0);
}

TEST(only_a_link_on_nvidias_own_hosts_is_passed_on)
{
    StrList links = STRLIST(
        "https://us.download.nvidia.com/Windows/621.01/a.exe",
        "http://us.download.nvidia.com/a.exe", "https://download.nvidia.com.example.org/a.exe",
        "https://xdownload.nvidia.com/a.exe", "https://us.download.nvidia.com@example.org/a.exe",
        "https://example.org/.download.nvidia.com", "https://example.org#.download.nvidia.com/",
        "https://us.download.nvidia.com/a.exe;calc", "");
    FOR_EACH (const char *, link, links) {
        NewestDriver newest = parsed(str_format(
            "\"Success\": \"1\", \"Version\": \"621.01\", \"DownloadURL\": \"%s\"", *link));
        EXPECT_TEXT(newest.link, link == links.items ? *link : DRIVER_DOWNLOAD_PAGE);
    }
}

TEST(only_a_released_driver_with_a_plain_version_counts)
{
    EXPECT(!parsed("\"Success\": \"0\", \"Version\": \"621.01\"").version);
    EXPECT(!parsed("\"Success\": \"1\", \"Version\": \"621.01\", \"IsBeta\": \"1\"").version);
    EXPECT(!parsed("\"Success\": \"1\", \"Version\": \"621.01 from example.org\"").version);
    EXPECT(!parsed("\"Success\": \"1\", \"Version\": 621.01").version);
    EXPECT_PART(newest_driver_parse(bytes_of("<html>"), &(NewestDriver){0}), "login page");
}

TEST(both_sides_take_the_same_checksum)
{
    const char *digest = NULL;
    EXPECT(!digest_of_file(test_file("abc", "abc"), &digest));
    EXPECT_TEXT(digest, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
