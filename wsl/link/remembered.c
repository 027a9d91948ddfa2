#include "wsl/link/remembered.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/side.h"

enum { LINE_TERMINAL, LINE_PROGRAM, LINE_HOME, LINE_SYSTEM_FOLDER, LINE_COUNT };

/* NULL outside a terminal that WSL has opened. */
static const char *note_path(void)
{
    bool can_tell = own_cache_folder() && !str_empty(os_variable("WSL_INTEROP"));
    return can_tell ? path_join(own_cache_folder(), "windows-link") : NULL;
}

/* WSL makes a socket for each terminal. */
static const char *terminal_mark(void)
{
    OsFileInfo socket = {0};
    os_file_info(os_variable("WSL_INTEROP"), &socket);
    const char *search =
        str_format("%s\n%s\n%s", os_program_folder(), str_or(os_variable(HOME_VARIABLE), ""),
                   os_variable("WSL_INTEROP"));
    return str_format("%llu %lld %08x", socket.index, socket.modified,
                      bytes_hash(bytes_of(search)));
}

static StrList noted_lines(void)
{
    return str_split(note_path() ? file_text(note_path()) : NULL, "\n");
}

bool recall_windows_link(WindowsLink *link)
{
    StrList lines = noted_lines();
    if (lines.count != LINE_COUNT || !str_eq(lines.items[LINE_TERMINAL], terminal_mark()) ||
        !file_exists(lines.items[LINE_PROGRAM]))
        return false;
    *link = (WindowsLink){.program = lines.items[LINE_PROGRAM],
                          .home = lines.items[LINE_HOME],
                          .folder = lines.items[LINE_SYSTEM_FOLDER]};
    return true;
}

/* A failure only costs the next run the search. */
void remember_windows_link(const WindowsLink *link)
{
    if (!note_path() || link->contact.obstacle)
        return;
    const char *text =
        str_join(STRLIST(terminal_mark(), link->program, link->home, link->folder), "\n");
    if (!str_eq(file_text(note_path()), text) && !folder_make_all(own_cache_folder()).code)
        os_write_file(note_path(), bytes_of(text), OS_WRITE_QUICK);
}
