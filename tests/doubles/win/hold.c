/* Holds a file open for writing, as an editor or a VM does, until standard input ends. With
 * "load" behind its name, it loads it as a DLL instead. */
#include <stdio.h>
#include <windows.h>

#include <shellapi.h>

int main(void)
{
    int count = 0;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    if (count < 2 || (count > 2 && !LoadLibraryW(words[1])))
        return 1;
    if (count == 2 && CreateFileW(words[1], GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0,
                                  NULL) == INVALID_HANDLE_VALUE)
        return 1;
    puts("ready");
    fflush(stdout);
    getchar();
    return 0;
}
