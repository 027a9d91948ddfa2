#include "wsl/download/zip.h"

#include "shared/os/files.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The three records of the format: their sizes, and where their members are. */
enum { END_SIZE = 22, END_COUNT = 10, END_DIRECTORY = 16, LONGEST_COMMENT = 65535 };
enum {
    ENTRY_SIZE = 46,
    ENTRY_METHOD = 10,
    ENTRY_CRC = 16,
    ENTRY_PACKED = 20,
    ENTRY_UNPACKED = 24,
    ENTRY_NAME = 28,
    ENTRY_EXTRA = 30,
    ENTRY_COMMENT = 32,
    ENTRY_MODE = 40,
    ENTRY_HEADER = 42
};
enum { HEADER_SIZE = 30, HEADER_NAME = 26, HEADER_EXTRA = 28 };
enum { STORED = 0, DEFLATED = 8 };

static size_t number_at(Bytes zip, size_t at, size_t width)
{
    size_t number = 0;
    while (width-- > 0)
        number = number << 8 | (unsigned char)zip.data[at + width];
    return number;
}

static bool has_record(Bytes zip, size_t at, size_t size, const char *signature)
{
    return at + size <= zip.size && memcmp(zip.data + at, signature, strlen(signature)) == 0;
}

static bool read_entry(Bytes zip, size_t at, ZipFile *file)
{
    size_t name_size = number_at(zip, at + ENTRY_NAME, 2);
    size_t header = number_at(zip, at + ENTRY_HEADER, 4);
    size_t method = number_at(zip, at + ENTRY_METHOD, 2);
    if (at + ENTRY_SIZE + name_size > zip.size || !has_record(zip, header, HEADER_SIZE, "PK\3\4"))
        return false;
    size_t start = header + HEADER_SIZE + number_at(zip, header + HEADER_NAME, 2) +
                   number_at(zip, header + HEADER_EXTRA, 2);
    size_t size = number_at(zip, at + ENTRY_PACKED, 4);
    if (start + size > zip.size || (method != STORED && method != DEFLATED))
        return false;
    *file = (ZipFile){.path = mem_copy(zip.data + at + ENTRY_SIZE, name_size),
                      .data = {zip.data + start, size},
                      .is_deflated = method == DEFLATED,
                      .is_executable = number_at(zip, at + ENTRY_MODE, 2) & S_IXUSR,
                      .crc = {zip.data + at + ENTRY_CRC, 4},
                      .size = {zip.data + at + ENTRY_UNPACKED, 4}};
    return true;
}

Error zip_parse(Bytes zip, ZipFiles *files)
{
    Error damaged = TR("It is no whole zip file of at most 4 GB.");
    *files = (ZipFiles){0};
    size_t end = zip.size < END_SIZE ? 0 : zip.size - END_SIZE;
    for (; !has_record(zip, end, END_SIZE, "PK\5\6"); end--)
        if (end == 0 || zip.size - end > END_SIZE + LONGEST_COMMENT)
            return damaged;
    size_t count = number_at(zip, end + END_COUNT, 2);
    if (count > ZIP_MOST_FILES)
        return str_format(TR("It holds more than %d files."), ZIP_MOST_FILES);
    for (size_t at = number_at(zip, end + END_DIRECTORY, 4); count-- > 0;) {
        ZipFile file;
        if (!has_record(zip, at, ENTRY_SIZE, "PK\1\2") || !read_entry(zip, at, &file))
            return damaged;
        if (!*file.path || *file.path == '/' || strlist_has(str_split(file.path, "/"), ".."))
            return TR("It names a file outside its folder.");
        if (!str_ends(file.path, "/"))
            *LIST_ADD(*files) = file;
        at += ENTRY_SIZE + number_at(zip, at + ENTRY_NAME, 2) +
              number_at(zip, at + ENTRY_EXTRA, 2) + number_at(zip, at + ENTRY_COMMENT, 2);
    }
    return NULL;
}

static Error write_pieces(const char *path, const Bytes *pieces, size_t count, bool is_executable)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_executable ? 0777 : 0666);
    int error = file < 0 ? errno : 0;
    for (const Bytes *piece = pieces; piece < pieces + count; piece++) {
        for (size_t done = 0; !error && done < piece->size;) {
            ssize_t written = write(file, piece->data + done, piece->size - done);
            if (written < 0)
                error = errno;
            done += (size_t)written;
        }
    }
    if (file >= 0 && close(file) != 0)
        error = errno;
    return cannot_write(path, result_of_errno(error));
}

/* A deflated file is a gzip file but for ten bytes in front and eight behind. */
static Error unpack_file(const ZipFile *file, const char *path)
{
    Error error = cannot_make(path_parent(path), folder_make_all(path_parent(path)));
    if (error || !file->is_deflated)
        return error ? error : write_pieces(path, &file->data, 1, file->is_executable);
    const Bytes pieces[] = {
        {"\x1F\x8B\x08\0\0\0\0\0\0\x03", 10}, file->data, file->crc, file->size};
    const char *packed = str_format("%s.gz", path);
    error = write_pieces(packed, pieces, COUNT_OF(pieces), file->is_executable);
    return error ? error : run_tool(STRLIST("gzip", "-d", "--", packed), STRLIST("GZIP"));
}

Error zip_unpack(const char *zip, const char *folder)
{
    Bytes bytes = os_map_file(zip);
    ZipFiles files;
    Error error = zip_parse(bytes, &files);
    FOR_EACH (const ZipFile, file, files)
        if (!error)
            error = unpack_file(file, path_join(folder, file->path));
    os_unmap_file(bytes);
    return error ? str_format(TR("%s is unusable. %s"), path_name(zip), error) : NULL;
}
