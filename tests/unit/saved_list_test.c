#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/recovery/saved_list.h"

TEST(a_list_of_saved_packages_keeps_its_name_and_opens_whole)
{
    InventoryEnvironment environment = {.folder = "~/ml", .python = "3.11"};
    EXPECT_TEXT(path_name(saved_list_path("saved", "Ubuntu", &environment)), "cb0d6a33.json");
    SavedList list;
    EXPECT_TEXT(saved_list_read("fixtures/format-2/saved-list/list.json", &list), NULL);
    const SavedPackage *zlib = saved_package(list.packages, "zlib=1.3.1=h0_2");
    EXPECT_TEXT(zlib ? zlib->channel : NULL, "https://conda.example/main/linux-64");
    ProfilePackage editable = {.pin = "app==1.0", .editable = &(InventoryEditable){0}};
    EXPECT(saved_package(list.packages, saved_pin(&editable)) && saved_package(list.tools, "uv"));
}

TEST(a_list_of_saved_packages_names_nothing_outside_the_saved_files)
{
    StrList rows = STRLIST("\"file\": \"../../.ssh/key\"", "\"file\": \"/etc/passwd\"",
                           "\"file\": \"a.conda\", \"channel\": \"x\\\", \\\"url\\\": \\\"y\"");
    FOR_EACH (const char *, row, rows) {
        SavedList list;
        const char *path =
            test_file("list.json", str_format("{\"format\": 1, \"packages\": [{%s}]}", *row));
        EXPECT_PART(saved_list_read(path, &list), "no saved file");
        EXPECT_NUMBER(list.packages.count, 0);
    }
}
