#include "shared/os/files.h"
#include "win/os/win32.h"

struct OsAppender {
    HANDLE file;
};

OsResult os_append_open(const char *path, OsAppender **appender, long long *size)
{
    HANDLE file = CreateFileW(wide_path(path), GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return result_of_call(FALSE);
    LARGE_INTEGER end = {0};
    OsResult result = result_of_call(SetFilePointerEx(file, end, &end, FILE_END));
    if (result.code) {
        CloseHandle(file);
        return result;
    }
    *size = end.QuadPart;
    *appender = mem_alloc(sizeof **appender);
    (*appender)->file = file;
    return result;
}

OsResult write_whole(HANDLE file, Bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        DWORD written = 0;
        if (!WriteFile(file, bytes.data + done, (DWORD)(bytes.size - done), &written, NULL) ||
            written == 0)
            return result_of_call(FALSE);
        done += written;
    }
    return os_result(OS_OK);
}

OsResult os_append(OsAppender *appender, Bytes bytes)
{
    return write_whole(appender->file, bytes);
}

OsResult os_append_from_start(OsAppender *appender)
{
    return result_of_call(SetFilePointerEx(appender->file, (LARGE_INTEGER){0}, NULL, FILE_BEGIN) &&
                          SetEndOfFile(appender->file));
}

OsResult os_append_close(OsAppender *appender)
{
    return result_of_call(CloseHandle(appender->file));
}
