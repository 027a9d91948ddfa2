#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/steps/journal.h"
#include "shared/tree/uninstall.h"

TEST(a_stored_uninstall_still_leads_to_its_kept_files)
{
    Change change = {0};
    JournalEntry entry = {.path = "fixtures/format-1/uninstall/journal-entry.json",
                          .id = "2036afea8d92f066211015afede6e65b"};
    EXPECT(!journal_read(&entry, &change));
    EXPECT_NUMBER(change.steps.count, 2);
    if (change.steps.count != 2)
        return;
    EXPECT_NUMBER(change.steps.items[1].kind, STEP_UNINSTALL);
    EXPECT_TEXT(uninstall_kept_folder(&change.steps.items[1]),
                "/home/me/far/away/.tk.uninstalled-78cbf1178f091b1fee6d6686136a7166");
}

static void write_below(const char *root, const char *path, const char *text)
{
    folder_make_all(path_parent(path_join(root, path)));
    EXPECT(!os_write_file(path_join(root, path), bytes_of(text), OS_WRITE_QUICK).code);
}

TEST(a_file_of_the_users_that_an_install_set_aside_is_still_the_users)
{
    const char *root = test_folder();
    Record record = {0};
    RecordedPart *part = LIST_ADD(record.parts);
    StrList paths = STRLIST("old.h", "edited.h", "kept.h");
    FOR_EACH (const char *, path, paths) {
        write_below(root, *path, "NVIDIA's");
        *LIST_ADD(part->files) = record_file(root, *path);
    }
    write_below(root, "edited.h", "the user's now");
    write_below(root, ".wslcuda/replaced/1/kept.h", "the user's");
    EXPECT(!os_rename(path_join(root, "old.h"), path_join(root, ".wslcuda/replaced/1/old.h")).code);
    EXPECT_TEXT(str_join(files_of_user(root, &record), " "), ".wslcuda/replaced/1/kept.h edited.h");
}
