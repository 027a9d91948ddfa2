/* With the real bash, zsh and fish. */
#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"
#include "wsl/probe/terminal.h"
#include "wsl/shell/syntax.h"

#define LIBRARIES "LD_LIBRARY_PATH"

static const char *home;

static void put(const char *name, const char *text)
{
    const char *path = path_join(home, name);
    EXPECT(!folder_make_all(path_parent(path)).code &&
           !os_write_file(path, bytes_of(text), OS_WRITE_QUICK).code);
}

static void new_home(void)
{
    home = os_absolute_path(test_folder());
    put(".profile", ". ~/.bashrc\n");
}

static Login login_with(const char *name)
{
    const char *shell = os_find_program(name, SYSTEM_PATH);
    return (Login){shell,
                   STRLIST(str_format("HOME=%s", home), str_format("SHELL=%s", shell),
                           str_format("PATH=%s", SYSTEM_PATH), "TERM=dumb", "LANG=C.UTF-8"),
                   os_monotonic_ms() + 60000};
}

static Terminal asked(const char *shell)
{
    TerminalQuestion question = terminal_ask(login_with(shell));
    return terminal_await(&question);
}

static const char *blamed(const Terminal *terminal, const char *item)
{
    Origin origin = assignments_origin(terminal->trace.assignments, LIBRARIES, item);
    return origin.file ? str_format("%s:%lld", path_name(origin.file), origin.line) : "none";
}

TEST(bash_and_zsh_tell_the_line_that_ran)
{
    static const char *const cases[][2] = {{"/then", "rc:3"},      {"/else", "none"},
                                           {"/joined", "rc:7"},    {"/part", "gpu.sh:2"},
                                           {"/given", "rc:11"},    {"/evaluated", "rc:12"},
                                           {"/subshell", "none"},  {"/body", "rc:15"},
                                           {"/computed", "rc:20"}, {"/after_trap", "rc:22"}};
    StrList shells = STRLIST("bash", "zsh");
    FOR_EACH (const char *, shell, shells) {
        new_home();
        put(".bashrc", ". ~/rc >/dev/null 2>&1\n");
        put(".zshrc", ". ~/rc >/dev/null 2>&1\n");
        put("parts/gpu.sh", "\nexport " LIBRARIES "=/part:$" LIBRARIES "\n");
        put("rc", str_replace("set -u; export L=\n"
                              "if [ -d / ]; then\n  export L=/then\nelse\n  export L=/else\nfi\n"
                              "export L=$L:\\\n/joined\n"
                              "for part in ~/parts/*.sh; do . \"$part\"; done\n"
                              "add() { export L=$1:$L; }\nadd /given\n"
                              "eval \"export L=/evaluated:\\$L\"\n"
                              "x=$(L=/subshell; echo)\n"
                              "own() {\n  L=/body:$L\n}\nown\n"
                              "bare() { local L=/; true; }\nbare\n"
                              "L=$(echo /comp)uted:$L\n"
                              "[ -z \"${BASH-}\" ] || trap true DEBUG; set +x; PS4=+\n"
                              "L=/after_trap:$L\n",
                              "L", LIBRARIES));
        Terminal terminal = terminal_trace(login_with(*shell));
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            test_context(str_format("%s %s", *shell, cases[i][0]));
            EXPECT_TEXT(blamed(&terminal, cases[i][0]), cases[i][1]);
        }
        EXPECT_TEXT(variable_in(terminal.variables, LIBRARIES),
                    variable_in(asked(*shell).variables, LIBRARIES));
    }
}

TEST(fish_tells_the_line_that_ran)
{
    new_home();
    put(".config/fish/conf.d/gpu.fish", "\nset -gx " LIBRARIES " /part\n");
    put(".config/fish/config.fish",
        "if false\n  set -gx " LIBRARIES " /no\nelse\n"
        "  set -gx " LIBRARIES " /else $" LIBRARIES "\nend\n"
        "export " LIBRARIES "=\"/exported:$" LIBRARIES "\"\nfish_add_path -g /usr\n");
    Terminal terminal = terminal_trace(login_with("fish"));
    EXPECT_TEXT(blamed(&terminal, "/part"), "gpu.fish:2");
    EXPECT_TEXT(blamed(&terminal, "/no"), "none");
    EXPECT_TEXT(blamed(&terminal, "/else"), "config.fish:4");
    EXPECT_TEXT(blamed(&terminal, "/exported"), "config.fish:6");
    EXPECT_NUMBER(assignments_origin(terminal.trace.assignments, "PATH", "/usr").line, 7);
}

TEST(a_trace_holds_no_command_and_no_other_variable)
{
    StrList shells = STRLIST("bash", "zsh", "fish");
    FOR_EACH (const char *, shell, shells) {
        new_home();
        const char *text = "true hunter2\nexport TOKEN=hunter2 " LIBRARIES "=/a\nexport TOKEN=\n";
        put(".bashrc", text);
        put(".zshrc", text);
        put(".config/fish/config.fish", text);
        Login login = login_with(*shell);
        Task task = task_run(&(OsCommand){.argv = question_traced(login.shell, true, "mark"),
                                          .environment = variables_as_changes(login.variables)});
        Bytes output = task.state.output;
        test_context(*shell);
        EXPECT(bytes_find(output, 0, "mark:set") < output.size);
        EXPECT(bytes_find(output, 0, "hunter2") == output.size);
        EXPECT(bytes_find(task.state.errors, 0, "hunter2") == task.state.errors.size);
    }
}

TEST(the_watch_changes_nothing_that_a_start_up_file_sees)
{
    StrList shells = STRLIST("bash", "zsh");
    FOR_EACH (const char *, shell, shells) {
        new_home();
        const char *text = "set -a\nfalse\nexport CODE=$?\nexec 7>&1\ntrue >&7 && export OPEN=yes\n"
                           "export INNER=$(cd / && exec echo inner)\n";
        put(".bashrc", text);
        put(".zshrc", text);
        StrList variables = terminal_trace(login_with(*shell)).variables;
        test_context(*shell);
        EXPECT_TEXT(variable_in(variables, "CODE"), "1");
        EXPECT_TEXT(variable_in(variables, "OPEN"), "yes");
        EXPECT_TEXT(variable_in(variables, "INNER"), "inner");
        EXPECT(!str_contains(str_join(variables, " "), "__wc_"));
    }
}

TEST(a_question_follows_exec)
{
    /* The end of .bashrc, what the terminal gets, and the line of its first item. */
    static const char *const cases[][3] = {
        {"exec sh", "/bash", ".bashrc:1"},
        {"exec zsh", "/zsh:/bash", ".zshrc:1"},
        {"if test -t 1; then\n  exec zsh\nfi", "/zsh:/bash", ".zshrc:1"},
        {"[ -x /bin/sh ] && exec env A=1 \"$(command -v zsh)\" -l", "/zsh:/bash", ".zshrc:1"},
        {"exec fish", "/fish:/bash", "config.fish:1"},
        {"[ -n \"$TMUX\" ] || exec ~/tmux new -A\n" LIBRARIES "=/window", "/window", ".bashrc:3"},
        {"[ -n \"$TMUX\" ] || { false; exit; }", "/bash", ".bashrc:1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        new_home();
        put(".bashrc", str_format("export " LIBRARIES "=/bash\n%s\n", cases[i][0]));
        put(".zshrc", LIBRARIES "=/zsh:$" LIBRARIES "\n");
        put(".config/fish/config.fish", "set -gx " LIBRARIES " /fish $" LIBRARIES "\n");
        EXPECT(task_run(&(OsCommand){.argv = STRLIST("/bin/ln", "-s", "/bin/false",
                                                     path_join(home, "tmux"))})
                   .state.code == 0);
        Terminal terminal = asked("bash");
        test_context(cases[i][0]);
        EXPECT_TEXT(str_or(terminal.error, ""), "");
        EXPECT_TEXT(variable_in(terminal.variables, LIBRARIES), cases[i][1]);
        EXPECT_TEXT(blamed(&terminal, str_until(cases[i][1], ":")), cases[i][2]);
        EXPECT(!variable_in(terminal.variables, "TMUX"));
    }
}

TEST(a_program_that_cannot_be_asked_is_named_with_what_it_inherits)
{
    new_home();
    put(".zshrc", "export " LIBRARIES "=/zsh\nexec cat\n");
    Terminal terminal = asked("zsh");
    EXPECT_PART(terminal.error, "hand over to cat");
    EXPECT_TEXT(variable_in(terminal.variables, LIBRARIES), "/zsh");
    EXPECT_NUMBER(terminal.handover.line, 2);
}

TEST(the_real_shell_judges_syntax)
{
    Bytes empty_if = bytes_of("if true; then\n# nothing\nfi\n");
    Bytes full_if = bytes_of("if true; then\ncase a in @(a|b)) ;; esac\nfi\n");
    EXPECT(syntax_is_valid("/.bashrc", empty_if) == SEEN_NO);
    EXPECT(syntax_is_valid("/.zshrc", empty_if) == SEEN_YES);
    EXPECT(syntax_is_valid("/.zshrc", bytes_of("if true; then\n")) == SEEN_NO);
    EXPECT(syntax_is_valid("/config.fish", empty_if) == SEEN_NO);
    EXPECT(syntax_is_valid("/config.fish", bytes_of("if true\nexit 1\nend\n")) == SEEN_YES);
    EXPECT_PART(syntax_check_edit("/.bashrc", full_if, empty_if), "syntax error in /.bashrc");
    EXPECT(!syntax_check_edit("/.bashrc", bytes_of("fi\n"), empty_if));
}
