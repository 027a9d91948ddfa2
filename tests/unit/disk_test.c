#include "shared/base/size.h"
#include "shared/disk/compaction.h"
#include "shared/os/files.h"
#include "tests/unit/test.h"

static DistroSpace ubuntu(DiskFile file, long long used)
{
    file.path = "D:\\wsl\\ext4.vhdx";
    return (DistroSpace){.name = "Ubuntu", .file = file, .inner.used_bytes = used};
}

TEST(what_could_come_back_needs_both_figures_and_is_never_negative)
{
    const long long rows[][3] = {{100, 40, 60}, {40, 41, 0}, {100, 0, -1}, {0, 40, -1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        DistroSpace distro = ubuntu((DiskFile){.bytes = rows[i][0]}, rows[i][1]);
        EXPECT_NUMBER(space_to_gain(&distro), rows[i][2]);
    }
}

TEST(a_disk_that_cannot_be_compacted_has_its_cause)
{
    const struct {
        DiskFile file;
        const char *cause;
    } rows[] = {{{.bytes = GIB, .is_sparse = true}, "--manage Ubuntu --set-sparse false"},
                {{.bytes = GIB, .is_compressed = true}, "compressed D:\\wsl\\ext4.vhdx"},
                {{.bytes = GIB, .is_encrypted = true}, "encrypted"},
                {{0}, "missing"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        DistroSpace distro = ubuntu(rows[i].file, 0);
        EXPECT_PART(obstacle_to_compacting(&distro), rows[i].cause);
    }
    DistroSpace plain = ubuntu((DiskFile){.bytes = GIB}, 0);
    EXPECT_TEXT(obstacle_to_compacting(&plain), NULL);
}

TEST(wsls_work_is_told_by_the_state_and_not_by_a_name)
{
    const char *idle = "  NAME   STATE   VERSION\r\n* Exporting   Running   2\r\n";
    EXPECT_TEXT(work_of_wsl(idle), NULL);
    EXPECT_PART(work_of_wsl(str_format("%s  Debian   Converting   1\r\n", idle)), "Debian");
    EXPECT_PART(work_of_wsl("* Ubuntu   Compacting   2"), "Ubuntu");
}

TEST(a_stored_compaction_tells_what_became_of_it)
{
    Compaction stored = compaction_load("fixtures/format-1");
    EXPECT_TEXT(compaction_text(&stored), "60 GB came back: the disk of Ubuntu went from 100 GB to "
                                          "40 GB. Ubuntu has started again.");
    EXPECT_NUMBER(compaction_exit_code(&stored), EXIT_DONE);

    const char *home = test_folder();
    stored.is_over = false;
    EXPECT_TEXT(compaction_store(home, &stored), NULL);
    Compaction cut_off = compaction_load(home);
    EXPECT_PART(compaction_text(&cut_off), "was cut off");
    EXPECT_NUMBER(compaction_exit_code(&cut_off), EXIT_INCOMPLETE);
    EXPECT(!compaction_load(path_parent(test_file("compaction.json", "{\"form"))).distro);
}
