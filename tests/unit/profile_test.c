#include "tests/unit/test.h"

#include "shared/base/unicode.h"
#include "shared/os/files.h"
#include "shared/recovery/profile.h"

#define SAMPLE "fixtures/format-1/profile"

static const char *rendered(const Profile *profile)
{
    ProfileFiles files = profile_render(profile);
    return files.items[files.count - 1].text;
}

TEST(profile_of_format_1_opens_whole)
{
    Profile profile;
    EXPECT(!profile_read(SAMPLE "/" PROFILE_FILE, &profile));
    ProfileFiles files = profile_render(&profile);
    EXPECT_NUMBER(files.count, 4);
    FOR_EACH (const ProfileFile, file, files)
        EXPECT_TEXT(str_replace(file->text, "format = 2", "format = 1"),
                    file_text(path_join(SAMPLE, file->name)));
}

TEST(profile_of_format_2_opens_whole)
{
    const char *folder = "fixtures/format-2/profile";
    Profile profile;
    EXPECT_TEXT(profile_read(path_join(folder, PROFILE_FILE), &profile), NULL);
    ProfileFiles files = profile_render(&profile);
    EXPECT_NUMBER(files.count, 3);
    FOR_EACH (const ProfileFile, file, files)
        EXPECT_TEXT(file->text, file_text(path_join(folder, file->name)));
    const Inventory *inventory = &profile.inventory;
    EXPECT_TEXT(inventory_checkout_of(inventory, "~/app/.venv")->folder, "~/app");
    EXPECT_TEXT(inventory_checkout_of(inventory, "~/app/my lib")->folder, "~/app/my lib");
    EXPECT(!inventory_checkout_of(inventory, "~/apple"));
    EXPECT_TEXT(inventory_source_of(inventory->environments.items, "torch"),
                "--index-url https://download.pytorch.org/whl/nightly/cu128");
    EXPECT_TEXT(inventory_environment_text(&inventory->environments.items[1]),
                "~/sim/.pixi/envs/default (pixi, Python 3.12)");
}

TEST(what_format_1_noted_in_comments_is_read_as_gaps)
{
    const char *path =
        test_file(PROFILE_FILE, "[environment]\nfolder=~/a\nkind=venv\npython=3.11\npip=p\n");
    os_write_file(
        path_join(path_parent(path), "p"),
        bytes_of("# mine\n# app is installed from its source tree, which is not on record.\n"
                 "# Left out, since restore would refuse it: a(b)==1\n"),
        OS_WRITE_QUICK);
    Profile profile;
    EXPECT_TEXT(profile_read(path, &profile), NULL);
    EXPECT_PART(rendered(&profile), "3.11\ngap = no-source app\ngap = unfit a(b)==1\n");
}

TEST(a_profile_reads_the_same_however_it_is_saved)
{
    const char *apt = str_replace(str_format("%2000s", ""), " ", "g++ ");
    const char *plain = str_format("[profile]\nmemory = 8GB\napt = %s\n[toolkit 1]\ncuda = "
                                   "12.6\nfolder = ~/\u738B\nactive = yes\n",
                                   apt);
    const char *typed = str_format("; mine\r\n[ Profile ]\r\n  MEMORY=8 gb\r\nApt: %s\r\n[TOOLKIT "
                                   "1]\r\nCuda = \"12.6\" ; old\r\nfolder=~/\u738B\r\nactive=True",
                                   apt);
    const char *marked = str_format("\uFEFF%s", typed);
    const Bytes forms[] = {bytes_of(typed), bytes_of(marked),
                           unicode_encode(marked, ENCODING_UTF16LE_BOM),
                           unicode_encode(marked, ENCODING_UTF16BE_BOM)};
    Profile expected;
    EXPECT(!profile_read(test_file(PROFILE_FILE, plain), &expected));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Profile profile;
        const char *path = test_file(PROFILE_FILE, "");
        os_write_file(path, forms[i], OS_WRITE_QUICK);
        EXPECT(!profile_read(path, &profile));
        EXPECT_TEXT(rendered(&profile), rendered(&expected));
    }
}

TEST(a_wrong_line_of_a_profile_is_named)
{
    static const char *const cases[][2] = {
        {"[toolkit]\n\ncuda 12.6\n", "Line 3 "},
        {"[toolkit]\ncuda = new\n", "Line 2 "},
        {"[toolkit]\ncudda = 12.6\n", "no such key"},
        {"cuda = 12.6\n", "none of"},
        {"[toolkit]\ncudnn = 9\n", "lacks its cuda"},
        {"[profile]\napt = gcc -oAPT::Update::Pre-Invoke=x\n", "no name of a package"},
        {"[profile]\napt = sudo-\n", "no name of a package"},
        {"[environment]\nfolder = ~/../root\n", "Linux path"},
        {"[environment]\npip = ../../secret\n", "beside the profile"},
        {"[environment]\nwheel = ../x.whl\n", "saved wheel"},
        {"[environment]\nsetting = LD_PRELOAD=/x.so\n", "one folder"},
        {"[environment]\nsetting = PATH=~/ml/bin:/tmp\n", "one folder"},
        {"[environment]\nsetting = PATH=~/ml/../x\n", "Linux path"},
        {"[environment]\neditable = -r /x\n", "and a folder"},
        {"[environment]\neditable = app==1 ../x\n", "Linux path"},
        {"[environment]\nsource = app --pre x\n", "with an address"},
        {"[environment]\nmanager = make\n", "Poetry or pixi"},
        {"[checkout]\nremote = ext::sh\n", "of a repository"},
        {"[checkout]\nremote = --upload-pack=x:y\n", "of a repository"},
        {"[checkout]\ncommit = --all\n", "hexadecimal"},
        {"[checkout]\nbranch = -x\n", "of a branch"},
        {"[checkout]\nbranch = main\n", "lacks its folder"},
        {"[future]\nx = 1\n[profile]\nformat = 3\n", "newer wslcuda"},
        {"", "no toolkit"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Profile profile;
        EXPECT_PART(profile_read(test_file(PROFILE_FILE, cases[i][0]), &profile), cases[i][1]);
    }
}

TEST(a_pin_cannot_be_an_option_or_a_path)
{
    static const char *const lines[] = {
        "-e .",   "--find-links /x", "./x.whl", "a==1 --pre", "--index-url a --pre",
        "-r @ x", "x.whl",           "x.tar.gz"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Profile profile;
        const char *path = test_file(PROFILE_FILE, "[environment]\npip = p\n");
        os_write_file(path_join(path_parent(path), "p"), bytes_of(str_format("a==1\n%s", lines[i])),
                      OS_WRITE_QUICK);
        test_context(lines[i]);
        EXPECT_PART(profile_read(path, &profile), "Line 2 of p ");
    }
}
