/* The user's variables, in the registry. */
#include "shared/steps/own_side.h"

#include "shared/os/files.h"
#include "shared/steps/variable.h"
#include "win/os/win32.h"

#include <string.h>
#include <wchar.h>

#define KEY L"Environment"

/* In UTF-16 units, with the final zero. */
enum { CAPACITY = 32767 };
enum { BROADCAST_TIMEOUT_MS = 1000 };

static LSTATUS query(const char *name, DWORD *type, wchar_t *text, DWORD *size)
{
    return RegGetValueW(HKEY_CURRENT_USER, KEY, to_wide(name), RRF_RT_ANY | RRF_NOEXPAND, type,
                        text, size);
}

static Error too_long(const char *name)
{
    return error_refused(
        str_format(TR("Your variable %s would have more than the %d characters that Windows "
                      "allows. Remove what you no longer need from it."),
                   name, CAPACITY - 1));
}

/* What follows a zero, and half a surrogate pair, would be lost. */
static bool survives_editing(const wchar_t *text, size_t units)
{
    for (size_t i = wcslen(text); i < units; i++)
        if (text[i])
            return false;
    return wcscmp(to_wide(from_wide(text)), text) == 0;
}

static Error read_variable(const char *name, FileState *value)
{
    DWORD type = 0;
    DWORD size = (CAPACITY + 1) * sizeof(wchar_t);
    wchar_t *text = mem_alloc(size + sizeof *text);
    LSTATUS status = query(name, &type, text, &size);
    if (status == ERROR_FILE_NOT_FOUND)
        return NULL;
    if (status == ERROR_MORE_DATA)
        return too_long(name);
    if (status != ERROR_SUCCESS)
        return cannot_read(name, result_of_error((DWORD)status));
    if ((type != REG_SZ && type != REG_EXPAND_SZ) || !survives_editing(text, size / sizeof *text))
        return error_refused(
            str_format(TR("Your variable %s is no plain text, so wslcuda does not edit it. Set it "
                          "anew under \"Edit environment variables for your account\"."),
                       name));
    *value = (FileState){true, bytes_of(from_wide(text))};
    return NULL;
}

/* A value keeps its type. But an uninstall deletes CUDA_PATH with its type, and a %NAME% that
 * undo brings back must still be expanded. */
static LSTATUS store(const char *name, const char *text)
{
    DWORD type = 0;
    LSTATUS status = query(name, &type, NULL, NULL);
    if (status == ERROR_FILE_NOT_FOUND)
        type = str_eq(name, PATH_VARIABLE) || strchr(text, '%') ? REG_EXPAND_SZ : REG_SZ;
    else if (status != ERROR_SUCCESS)
        return status;
    else if (!str_eq(name, PATH_VARIABLE) && strchr(text, '%'))
        type = REG_EXPAND_SZ;
    const wchar_t *wide = to_wide(text);
    return RegSetKeyValueW(HKEY_CURRENT_USER, KEY, to_wide(name), type, wide,
                           (DWORD)((wcslen(wide) + 1) * sizeof *wide));
}

/* Explorer then gives the new variables to the terminals that it starts. */
static void announce(void)
{
    __typeof__(&SendMessageTimeoutW) send =
        (__typeof__(&SendMessageTimeoutW))system_function("user32.dll", "SendMessageTimeoutW");
    if (send)
        send(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)KEY, SMTO_ABORTIFHUNG,
             BROADCAST_TIMEOUT_MS, NULL);
}

static const char *text_of(FileState value)
{
    return mem_copy(str_or(value.content.data, ""), value.content.size);
}

static Error check_variable(const char *name, FileState value)
{
    return wcslen(to_wide(text_of(value))) >= CAPACITY ? too_long(name) : NULL;
}

static Error write_variable(const char *name, FileState value)
{
    LSTATUS status = value.exists ? store(name, text_of(value))
                                  : RegDeleteKeyValueW(HKEY_CURRENT_USER, KEY, to_wide(name));
    if (status == ERROR_SUCCESS)
        announce();
    return cannot_write(name, result_of_error((DWORD)status));
}

const UserVariables *const side_user_variables =
    &(const UserVariables){read_variable, check_variable, write_variable};
