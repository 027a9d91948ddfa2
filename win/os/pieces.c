#include "shared/os/files.h"
#include "win/os/win32.h"

static OsResult read_pieces(HANDLE file, OsPieceTaker *take, void *context)
{
    char *piece = mem_alloc(OS_PIECE_SIZE);
    for (DWORD got = 0; ReadFile(file, piece, OS_PIECE_SIZE, &got, NULL);)
        if (got == 0 || !take((Bytes){piece, got}, context))
            return os_result(OS_OK);
    /* That is how a pipe ends. */
    return result_of_call(GetLastError() == ERROR_BROKEN_PIPE);
}

OsResult os_read_pieces(const char *path, OsPieceTaker *take, void *context)
{
    if (!path)
        return read_pieces(GetStdHandle(STD_INPUT_HANDLE), take, context);
    if (folder_exists(path))
        return os_result(OS_NOT_A_FILE);
    /* A log is often still being written. */
    HANDLE file = CreateFileW(wide_path(path), GENERIC_READ,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_SEQUENTIAL_SCAN, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return result_of_call(FALSE);
    OsResult result = read_pieces(file, take, context);
    CloseHandle(file);
    return result;
}
