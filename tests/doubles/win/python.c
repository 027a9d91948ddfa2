/* Stands in for python.exe, micromamba.exe and nvcc.exe. It notes its words in C:\pc\calls.txt, and
 * lays the folder that a test has made for that job (C:\pc\venv, pip or conda) over its target. A
 * file named
 * *.gone there removes its namesake, and one named "fails" makes the job fail at its end. A script,
 * or what nvcc has made, gets C:\pc\trial.txt for its output. */
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST = 1024 };

static int ends_with(const wchar_t *text, const wchar_t *end)
{
    return wcslen(text) >= wcslen(end) && wcscmp(text + wcslen(text) - wcslen(end), end) == 0;
}

static int lay_over(const wchar_t *from, const wchar_t *to)
{
    wchar_t source[LONGEST];
    wchar_t target[LONGEST];
    WIN32_FIND_DATAW entry;
    int failed = 0;
    for (const wchar_t *end = to; *end; end++)
        if (end[1] == L'\\' || !end[1]) {
            swprintf(target, LONGEST, L"%.*ls", (int)(end + 1 - to), to);
            CreateDirectoryW(target, NULL);
        }
    swprintf(source, LONGEST, L"%ls\\*", from);
    HANDLE search = FindFirstFileW(source, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return 1;
    do {
        const wchar_t *name = entry.cFileName;
        swprintf(source, LONGEST, L"%ls\\%ls", from, name);
        swprintf(target, LONGEST, L"%ls\\%ls", to, name);
        if (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
            failed |= *name != L'.' && lay_over(source, target);
        } else if (wcscmp(name, L"fails") == 0) {
            failed = 1;
        } else if (ends_with(name, L".gone")) {
            *wcsrchr(target, L'.') = 0;
            failed |= !DeleteFileW(target);
            /* pip leaves no empty folder. */
            RemoveDirectoryW(to);
        } else {
            /* The real tools never write into a file that is there. */
            DeleteFileW(target);
            failed |= !CopyFileW(source, target, TRUE);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return failed;
}

static void note_call(void)
{
    char line[8 * LONGEST];
    FILE *calls = fopen("C:\\pc\\calls.txt", "ab");
    WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, line, sizeof line, NULL, NULL);
    fprintf(calls, "%s\n", line);
    fclose(calls);
}

static int run_script(void)
{
    FILE *answer = fopen("C:\\pc\\trial.txt", "r");
    for (int c; answer && (c = fgetc(answer)) != EOF;)
        putchar(c);
    return !answer;
}

int wmain(int count, wchar_t **words);

int wmain(int count, wchar_t **words)
{
    note_call();
    if (count == 1 || ends_with(words[1], L".py"))
        return run_script();
    if (count > 5 && wcscmp(words[1], L"-ccbin") == 0)
        return !CopyFileW(words[0], words[5], TRUE);
    if (count > 4 && wcscmp(words[3], L"--prefix") == 0)
        return lay_over(L"C:\\pc\\conda", words[4]);
    if (count > 3 && wcscmp(words[2], L"venv") == 0)
        return lay_over(L"C:\\pc\\venv", words[3]);
    if (count < 4 || wcscmp(words[3], L"install") != 0)
        return 2;
    *wcsstr(words[0], L"\\Scripts\\") = 0;
    return lay_over(L"C:\\pc\\pip", words[0]);
}
