/* The contract of os.h, on whichever system this runs. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/task.h"
#include "shared/os/variables.h"

TEST(files_are_replaced_whole_and_leave_nothing_behind)
{
    const char *path = test_file("配置", "a longer old text");
    Bytes content = {0};
    EXPECT(os_write_file(path, LITERAL("new\0\r\n"), OS_WRITE_DURABLE).code == OS_OK);
    EXPECT(file_read(path, FILE_LIMIT, &content).code == OS_OK);
    EXPECT(bytes_eq(content, LITERAL("new\0\r\n")));
    EXPECT_TEXT(str_join(folder_names(path_parent(path)), " "), "配置");
}

TEST(absent_is_not_unreadable)
{
    const char *path = test_file("file", "12345");
    const char *folder = path_parent(path);
    Bytes content;
    EXPECT_NUMBER(file_read(path_join(folder, "none"), 9, &content).code, OS_NOT_FOUND);
    EXPECT_NUMBER(file_read(folder, 9, &content).code, OS_NOT_A_FILE);
    EXPECT_NUMBER(file_read(path, 4, &content).code, OS_TOO_LARGE);
    EXPECT_NUMBER(os_write_file(folder, LITERAL("x"), OS_WRITE_QUICK).code, OS_NOT_A_FILE);
    EXPECT_NUMBER(os_write_file(path_join(folder, "none/x"), LITERAL("x"), OS_WRITE_QUICK).code,
                  OS_NOT_FOUND);
}

TEST(identity_is_not_spelling)
{
    const char *path = test_file("a", "same");
    EXPECT(file_is_same(path, path_join(path_join(path_parent(path), "."), "a")));
    EXPECT(!file_is_same(path, test_file("a", "same")));
}

TEST(a_tree_is_listed_mapped_and_removed)
{
    const char *root = test_folder();
    const char *inner = path_join("王", "b");
    EXPECT(!folder_make_all(path_join(root, "王")).code);
    EXPECT(!os_write_file(path_join(root, "a"), LITERAL(""), OS_WRITE_QUICK).code);
    EXPECT(!os_write_file(path_join(root, inner), LITERAL("mapped"), OS_WRITE_QUICK).code);
    EXPECT_TEXT(str_join(os_subfolder_names(root), " "), "王");
    EXPECT_TEXT(str_join(files_below(root), " "), str_format("a %s", inner));
    EXPECT_TEXT(os_real_path(path_join(root, "王/../a")), path_join(os_real_path(root), "a"));
    EXPECT_TEXT(full_path_of_typed("~/./x/"), full_path_of_typed(path_join(user_home(), "x")));

    Bytes mapped = os_map_file(path_join(root, inner));
    EXPECT(bytes_eq(mapped, LITERAL("mapped")));
    os_unmap_file(mapped);
    EXPECT_NUMBER(os_map_file(path_join(root, "a")).size, 0);
    EXPECT_NUMBER(os_remove_tree(root).code, OS_OK);
    EXPECT(!folder_exists(root) && !os_real_path(root));
}

TEST(only_windows_ignores_the_case_of_a_variables_name)
{
    StrList changed = variables_with(STRLIST("Path=old", "PATHEXT=x"), "PATH", "new");
    EXPECT_TEXT(str_join(changed, " "),
                os_path_separator == '/' ? "Path=old PATHEXT=x PATH=new" : "PATHEXT=x PATH=new");
    EXPECT_TEXT(variable_in(os_variables(), "PATH"), os_variable("PATH"));
}

TEST(a_lock_is_held_once)
{
    const char *path = path_join(test_folder(), "lock");
    EXPECT_NUMBER(os_try_lock(path).code, OS_OK);
    EXPECT_NUMBER(os_try_lock(path).code, OS_IN_USE);
}

static Task finished(const char *behaviour, StrList environment, long long timeout_ms)
{
    Task task = task_start(&(OsCommand){.argv = test_child(behaviour), .environment = environment},
                           timeout_ms);
    task_finish(&task);
    return task;
}

TEST(a_child_gives_its_streams_and_code)
{
    Task task = finished("print", STRLIST("TEST_VALUE=王=1"), 60000);
    EXPECT(bytes_eq(task.state.output, bytes_of("王=1")));
    EXPECT(bytes_eq(task.state.errors, bytes_of("errors")));
    EXPECT_NUMBER(task.state.code, 7);
    EXPECT(!task.state.crashed && !task.timed_out);
}

TEST(children_that_misbehave)
{
    EXPECT(finished("crash", (StrList){0}, 60000).state.crashed);
    EXPECT(finished("hang", (StrList){0}, 100).timed_out);
    Task abandoned = task_start(&(OsCommand){.argv = test_child("hang")}, 60000);
    task_abandon(&abandoned);
    task_finish(&abandoned);
    EXPECT(abandoned.state.ended && !abandoned.timed_out);
    Task flood = finished("flood", (StrList){0}, 1000);
    EXPECT(flood.timed_out && flood.state.output.size < 2 * (size_t)OS_OUTPUT_LIMIT);
    Task missing =
        task_start(&(OsCommand){.argv = STRLIST(path_join(test_folder(), "none.exe"))}, 100);
    EXPECT_NUMBER(missing.start.code, OS_NOT_FOUND);
}
