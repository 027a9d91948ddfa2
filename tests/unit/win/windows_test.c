#include "tests/unit/test.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/os/files.h"
#include "tests/unit/sample.h"
#include "win/link/ask_distro.h"
#include "win/os/win32.h"

#include <shellapi.h>

TEST(arguments_survive_windows_own_splitting)
{
    StrList words = STRLIST("x.exe", "", "a b", "C:\\Zoë 王\\", "\"", "a\\\"b", "\\\\ \\\\",
                            "tab\there", "$x&%y%");
    int count = 0;
    wchar_t **split = CommandLineToArgvW(to_wide(quote_all(words, quote_windows_argument)), &count);
    EXPECT_NUMBER(count, words.count);
    for (int i = 0; i < count && (size_t)i < words.count; i++)
        EXPECT_TEXT(from_wide(split[i]), words.items[i]);
    EXPECT_TEXT(quote_windows_argument("Ubuntu-24.04"), "Ubuntu-24.04");
}

TEST(writing_keeps_the_hidden_attribute)
{
    const char *path = test_file("config", "old");
    EXPECT(SetFileAttributesW(to_wide(path), FILE_ATTRIBUTE_HIDDEN));
    EXPECT(os_write_file(path, bytes_of("new"), OS_WRITE_DURABLE).code == OS_OK);
    EXPECT(GetFileAttributesW(to_wide(path)) & FILE_ATTRIBUTE_HIDDEN);
}

static DWORD WINAPI release_soon(void *file)
{
    Sleep(200);
    return CloseHandle(file);
}

TEST(writing_waits_for_a_virus_scanner)
{
    const char *path = test_file("config", "old");
    HANDLE scanner =
        CreateFileW(to_wide(path), GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    CloseHandle(CreateThread(NULL, 0, release_soon, scanner, 0, NULL));
    EXPECT(os_write_file(path, bytes_of("new"), OS_WRITE_DURABLE).code == OS_OK);
    EXPECT_TEXT(file_text(path), "new");
}

TEST(windows_paths)
{
    EXPECT_TEXT(path_parent("C:\\a"), "C:\\");
    EXPECT_TEXT(path_parent("C:\\a/b\\"), "C:\\a");
    EXPECT_TEXT(path_parent("C:\\"), "");
    EXPECT_TEXT(path_join("C:\\", "a"), "C:\\a");
}

TEST(a_stopped_distro_on_a_full_drive_is_not_started)
{
    Sample *pc = healthy_pc();
    Registration *distro = &pc->host->distros.items[0];
    distro->volume.free_bytes = 900 * MIB;
    EXPECT_NUMBER(obstacle_to_asking(pc->host, distro), OBSTACLE_NONE);
    distro->running = SEEN_NO;
    EXPECT_NUMBER(obstacle_to_asking(pc->host, distro), OBSTACLE_DISK_FULL);
    distro->running = SEEN_UNKNOWN;
    EXPECT_NUMBER(obstacle_to_asking(pc->host, distro), OBSTACLE_DISK_FULL);
}
