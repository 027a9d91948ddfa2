#include "win/os/win32.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static DWORD mode_before_colour;

static HANDLE handle_of(OsStream stream)
{
    static const DWORD names[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return GetStdHandle(names[stream]);
}

bool os_is_terminal(OsStream stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool os_write_stream(OsStream stream, const char *text)
{
    DWORD written = 0;
    /* A console takes UTF-16 whatever its code page; everything else gets UTF-8. */
    if (os_is_terminal(stream)) {
        const wchar_t *wide = to_wide(text);
        return !*wide ||
               WriteConsoleW(handle_of(stream), wide, (DWORD)wcslen(wide), &written, NULL);
    }
    for (size_t left = strlen(text); left > 0; left -= written, text += written)
        if (!WriteFile(handle_of(stream), text, (DWORD)left, &written, NULL) || written == 0)
            return false;
    return true;
}

static void restore_mode(void)
{
    SetConsoleMode(handle_of(OS_STDOUT), mode_before_colour);
}

bool os_enable_colour(void)
{
    HANDLE console = handle_of(OS_STDOUT);
    DWORD mode = 0;
    if (!GetConsoleMode(console, &mode))
        return false;
    if (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        return true;
    /* Wine accepts the mode and then prints the codes as text. */
    if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") ||
        !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return false;
    mode_before_colour = mode;
    atexit(restore_mode);
    return true;
}

int os_terminal_width(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(OS_STDOUT), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 0;
}

const char *os_read_line(void)
{
    wchar_t line[256] = {0};
    DWORD got = 0;
    return ReadConsoleW(handle_of(OS_STDIN), line, COUNT_OF(line) - 1, &got, NULL) && got > 0
               ? from_wide(line)
               : NULL;
}
