#include "win/os/registry.h"

static LSTATUS open_key(HKEY root, const char *key, HKEY *opened)
{
    return RegOpenKeyExW(root, to_wide(key), 0, KEY_READ, opened);
}

Seen registry_has_key(HKEY root, const char *key)
{
    HKEY opened = NULL;
    LSTATUS status = open_key(root, key, &opened);
    if (status != ERROR_SUCCESS)
        return status == ERROR_FILE_NOT_FOUND ? SEEN_NO : SEEN_UNKNOWN;
    RegCloseKey(opened);
    return SEEN_YES;
}

static const char *text_of(HKEY root, const char *key, const char *name, DWORD flags)
{
    DWORD size = 0;
    if (RegGetValueW(root, to_wide(key), to_wide(name), flags, NULL, NULL, &size) != ERROR_SUCCESS)
        return NULL;
    wchar_t *text = mem_alloc(size + sizeof *text);
    return RegGetValueW(root, to_wide(key), to_wide(name), flags, NULL, text, &size) ==
                   ERROR_SUCCESS
               ? from_wide(text)
               : NULL;
}

const char *registry_text(HKEY root, const char *key, const char *name)
{
    return text_of(root, key, name, RRF_RT_REG_SZ);
}

const char *registry_text_as_stored(HKEY root, const char *key, const char *name)
{
    return text_of(root, key, name, RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND);
}

long long registry_number(HKEY root, const char *key, const char *name, long long fallback)
{
    DWORD number = 0;
    DWORD size = sizeof number;
    return RegGetValueW(root, to_wide(key), to_wide(name), RRF_RT_REG_DWORD, NULL, &number,
                        &size) == ERROR_SUCCESS
               ? (long long)number
               : fallback;
}

OsResult registry_subkeys(HKEY root, const char *key, StrList *names)
{
    HKEY opened = NULL;
    LSTATUS status = open_key(root, key, &opened);
    if (status != ERROR_SUCCESS)
        return result_of_error((DWORD)status);
    for (DWORD index = 0; status == ERROR_SUCCESS; index++) {
        wchar_t name[256];
        DWORD length = COUNT_OF(name);
        status = RegEnumKeyExW(opened, index, name, &length, NULL, NULL, NULL, NULL);
        if (status == ERROR_SUCCESS)
            strlist_add(names, from_wide(name));
    }
    RegCloseKey(opened);
    return result_of_error(status == ERROR_NO_MORE_ITEMS ? ERROR_SUCCESS : (DWORD)status);
}
