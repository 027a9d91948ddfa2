/* Usage: user_path add|remove FOLDER. Edits the user's PATH for the setup program, whose own
 * strings hold only 1,024 characters. Every other character of the value stays, and so does its
 * type. Removing gives back exactly what was there before adding. */
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The exit codes, which setup.nsi knows too. */
typedef enum { CHANGED = 0, NO_NEED = 10, TOO_LONG = 11, UNFIT_FOLDER = 12, FAILED = 13 } Outcome;

/* The most that a variable can hold, with its final zero. */
enum { CAPACITY = 32767, BROADCAST_TIMEOUT_MS = 1000 };

typedef struct {
    bool exists;
    DWORD type;
    size_t length;
    wchar_t text[CAPACITY + 1];
} Path;

/* Gives CHANGED if the value can be edited. */
static Outcome read_path(HKEY key, Path *path)
{
    DWORD size = CAPACITY * sizeof(wchar_t);
    LSTATUS status = RegQueryValueExW(key, L"Path", NULL, &path->type, (BYTE *)path->text, &size);
    if (status == ERROR_FILE_NOT_FOUND) {
        path->type = REG_EXPAND_SZ;
        return CHANGED;
    }
    if (status != ERROR_SUCCESS)
        return status == ERROR_MORE_DATA ? TOO_LONG : FAILED;
    path->exists = true;
    path->length = wcslen(path->text);
    /* Text behind a zero would be lost. */
    for (size_t i = path->length; i < CAPACITY; i++)
        if (path->text[i])
            return FAILED;
    return path->type == REG_SZ || path->type == REG_EXPAND_SZ ? CHANGED : FAILED;
}

static Outcome write_path(HKEY key, const Path *path)
{
    LSTATUS status = path->exists
                         ? RegSetValueExW(key, L"Path", 0, path->type, (const BYTE *)path->text,
                                          (DWORD)((path->length + 1) * sizeof(wchar_t)))
                         : RegDeleteValueW(key, L"Path");
    return status == ERROR_SUCCESS ? CHANGED : FAILED;
}

/* Whether a program that searches this entry of PATH would look in the folder. */
static bool leads_to(const wchar_t *entry, size_t length, DWORD type, const wchar_t *folder)
{
    static wchar_t plain[CAPACITY + 1];
    static wchar_t expanded[CAPACITY + 1];
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (entry[i] != L'"')
            plain[kept++] = entry[i];
    while (kept > 0 && plain[kept - 1] == L'\\')
        kept--;
    plain[kept] = 0;
    DWORD size = type == REG_EXPAND_SZ ? ExpandEnvironmentStringsW(plain, expanded, CAPACITY) : 0;
    const wchar_t *meant = size > 0 && size <= CAPACITY ? expanded : plain;
    return CompareStringOrdinal(meant, -1, folder, -1, TRUE) == CSTR_EQUAL;
}

/* Returns the last entry that leads to the folder, or NULL. */
static wchar_t *find_entry(Path *path, const wchar_t *folder)
{
    wchar_t *found = NULL;
    for (size_t start = 0; start < path->length;) {
        size_t length = wcscspn(path->text + start, L";");
        if (leads_to(path->text + start, length, path->type, folder))
            found = path->text + start;
        start += length + 1;
    }
    return found;
}

static void append(Path *path, const wchar_t *text)
{
    wmemcpy(path->text + path->length, text, wcslen(text) + 1);
    path->length += wcslen(text);
}

/* The new semicolon goes on the side that keeps the value's ending, and a new value gets none. So
 * remove_entry can tell what was there. */
static Outcome add_entry(Path *path, const wchar_t *folder)
{
    if (find_entry(path, folder))
        return NO_NEED;
    if (path->length + wcslen(folder) + 1 >= CAPACITY)
        return TOO_LONG;
    if (wcschr(folder, L';') || !leads_to(folder, wcslen(folder), path->type, folder))
        return UNFIT_FOLDER;
    bool ends_in_entry = path->length > 0 && path->text[path->length - 1] != L';';
    append(path, ends_in_entry ? L";" : L"");
    append(path, folder);
    append(path, path->exists && !ends_in_entry ? L";" : L"");
    path->exists = true;
    return CHANGED;
}

static Outcome remove_entry(Path *path, const wchar_t *folder)
{
    wchar_t *start = find_entry(path, folder);
    if (!start)
        return NO_NEED;
    wchar_t *end = start + wcscspn(start, L";");
    if (*end)
        end++;
    else if (start > path->text)
        start--;
    else
        path->exists = false;
    wmemmove(start, end, wcslen(end) + 1);
    path->length = wcslen(path->text);
    return CHANGED;
}

static Outcome edit(HKEY key, bool adds, const wchar_t *folder)
{
    static Path path;
    Outcome outcome = read_path(key, &path);
    if (outcome == CHANGED)
        outcome = adds ? add_entry(&path, folder) : remove_entry(&path, folder);
    return outcome == CHANGED ? write_path(key, &path) : outcome;
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32);
    bool adds = argc == 3 && wcscmp(argv[1], L"add") == 0;
    if (argc != 3 || !*argv[2] || (!adds && wcscmp(argv[1], L"remove") != 0))
        return FAILED;
    HKEY key = NULL;
    if (RegCreateKeyExW(HKEY_CURRENT_USER, L"Environment", 0, NULL, 0,
                        KEY_QUERY_VALUE | KEY_SET_VALUE, NULL, &key, NULL) != ERROR_SUCCESS)
        return FAILED;
    Outcome outcome = edit(key, adds, argv[2]);
    RegCloseKey(key);
    /* Explorer then gives the new PATH to the terminals that it starts. */
    if (outcome == CHANGED)
        SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)L"Environment",
                            SMTO_ABORTIFHUNG, BROADCAST_TIMEOUT_MS, NULL);
    return (int)outcome;
}
