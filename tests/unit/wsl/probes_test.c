#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "wsl/os/mounts.h"
#include "wsl/probe/probes.h"

#include <sys/stat.h>
#include <unistd.h>

static const char mount_table[] =
    "drivers /usr/lib/wsl/drivers 9p ro,nosuid,aname=drivers;fmask=222,trans=fd 0 0\n"
    "C:\\134 /mnt/c 9p rw,noatime,aname=drvfs;path=C:\\;uid=1000;symlinkroot=/mnt/,trans=fd 0 0\n"
    "D: /win/d drvfs rw,noatime,uid=1000 0 0\n"
    "drvfsa /my\\040data 9p rw,aname=drvfs;path=E:\\my data;uid=1000,trans=virtio 0 0\n"
    "drvfs /mnt/nas 9p rw,aname=drvfs;path=UNC\\nas\\share,trans=fd 0 0\n"
    "none /mnt/c/tmp tmpfs rw 0 0\n"
    "garbled\n";

TEST(paths_cross_the_boundary)
{
    static const char *const pairs[][2] = {{"C:\\Users\\Zoë 王", "/mnt/c/Users/Zoë 王"},
                                           {"D:\\x", "/win/d/x"},
                                           {"E:\\my data\\x", "/my data/x"},
                                           {"\\\\nas\\share\\x", "/mnt/nas/x"}};
    Mounts mounts = mounts_parse(mount_table);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        EXPECT_TEXT(mounts_linux_path(mounts, pairs[i][0]), pairs[i][1]);
        EXPECT_TEXT(mounts_windows_path(mounts, pairs[i][1]), pairs[i][0]);
    }
    EXPECT_TEXT(mounts_linux_path(mounts, "c:/x"), "/mnt/c/x");
    EXPECT_TEXT(mounts_windows_path(mounts, "/mnt/c"), "C:\\");
    EXPECT_TEXT(mounts_linux_path(mounts, "E:\\my database"), NULL);
    EXPECT_TEXT(mounts_windows_path(mounts, "/mnt/cdrom"), NULL);
    EXPECT_TEXT(mounts_windows_path(mounts, "/mnt/c/tmp/x"), NULL);
    EXPECT_TEXT(mounts_windows_path(mounts, "/usr/lib/wsl/drivers/x"), NULL);
}

TEST(swap_table)
{
    SwapAreas areas = swap_areas_parse("Filename\tType\tSize\n/dev/sdc partition 8388608 0 -2\n"
                                       "/my\\040swap file 1024 0 -3\n/dev/zram0 partition 4 0 5\n");
    EXPECT_NUMBER(areas.count, 3);
    EXPECT_NUMBER(areas.items[0].bytes, 8 * GIB);
    EXPECT_TEXT(areas.items[1].path, "/my swap");
    EXPECT(swap_is_from_wsl(&areas.items[0]) && !swap_is_from_wsl(&areas.items[1]) &&
           !swap_is_from_wsl(&areas.items[2]));
}

TEST(kernel_log_records)
{
    MemoryFacts memory = {0};
    read_oom_record("6,1,5,-;usb 1-1: new device (x)", 100, &memory);
    read_oom_record("3,2,40000000,-;Out of memory: Killed process 4242 (python) total-vm:1kB", 100,
                    &memory);
    read_oom_record("3,3,90000000,-;Memory cgroup out of memory: Killed process 7 (java)", 100,
                    &memory);
    EXPECT_NUMBER(memory.oom_kills.count, 2);
    EXPECT_TEXT(memory.oom_kills.items[0].process, "python");
    EXPECT_NUMBER(memory.oom_kills.items[0].seconds_ago, 60);
    EXPECT(!memory.oom_kills.items[0].by_container_limit &&
           memory.oom_kills.items[1].by_container_limit);
    StrList groups = STRLIST("/wsl-user", "/wsl-user/distro-191/docker");
    FOR_EACH (const char *, group, groups) {
        read_oom_record(str_format("6,4,5,-;oom-kill:oom_memcg=%s,task=python", *group), 100,
                        &memory);
        read_oom_record("3,5,6,-;Memory cgroup out of memory: Killed process 8 (python)", 100,
                        &memory);
    }
    EXPECT(!memory.oom_kills.items[2].by_container_limit &&
           memory.oom_kills.items[3].by_container_limit);
}

TEST(toolkit_versions)
{
    EXPECT_TEXT(toolkit_version(path_parent(
                    test_file("version.json", "{\"cuda\" : {\"version\" : \"11.8.20220929\"}}"))),
                "11.8");
    EXPECT_TEXT(toolkit_version(path_parent(test_file("version.txt", "CUDA Version 10.2.89\n"))),
                "10.2");
    EXPECT_TEXT(toolkit_version(path_parent(test_file("version.json", "{\"cuda\" : {\"ver"))), "");
}

TEST(writing_follows_links_and_keeps_the_mode)
{
    const char *target = test_file("target", "old");
    const char *link = path_join(test_folder(), "link");
    struct stat status = {0};
    EXPECT(chmod(target, 0640) == 0 && symlink(target, link) == 0);
    EXPECT(os_write_file(link, bytes_of("new"), OS_WRITE_DURABLE).code == OS_OK);
    EXPECT_TEXT(file_text(target), "new");
    EXPECT(stat(target, &status) == 0 && (status.st_mode & 0777) == 0640);
    unlink(target);
    EXPECT_NUMBER(os_write_file(link, bytes_of("x"), OS_WRITE_DURABLE).code, OS_NOT_FOUND);
    EXPECT(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
}

TEST(a_named_pipe_is_neither_waited_for_nor_replaced)
{
    const char *pipe = path_join(test_folder(), "pipe");
    EXPECT(mkfifo(pipe, 0600) == 0);
    EXPECT_TEXT(file_text(pipe), "");
    EXPECT_NUMBER(os_write_file(pipe, bytes_of("x"), OS_WRITE_QUICK).code, OS_NOT_A_FILE);
}
