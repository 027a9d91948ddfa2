#include "shared/os/files.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

OsResult os_read_pieces(const char *path, OsPieceTaker *take, void *context)
{
    int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY) : STDIN_FILENO;
    if (file < 0)
        return result_of_errno(errno);
    char *piece = mem_alloc(OS_PIECE_SIZE);
    ssize_t got = 0;
    do
        got = read(file, piece, OS_PIECE_SIZE);
    while ((got < 0 && errno == EINTR) || (got > 0 && take((Bytes){piece, (size_t)got}, context)));
    OsResult result = got < 0 ? result_of_errno(errno) : os_result(OS_OK);
    if (path)
        close(file);
    return result;
}
