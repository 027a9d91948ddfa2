#include "win/download/zip.h"

#include "shared/base/unicode.h"
#include "shared/download/entry_name.h"
#include "shared/os/files.h"
#include "win/os/win32.h"

#include <stdio.h>
#include <string.h>
#include <unzip.h>

enum { PIECE_SIZE = 1 << 20, LONGEST_NAME = 1024, DOS_CODE_PAGE = 437 };
enum { FLAG_ENCRYPTED = 1 << 0, FLAG_UTF8 = 1 << 11 };

/* The upper half of the attributes, in a zip that was made on Unix. */
enum { UNIX_KIND = 0170000, UNIX_FILE = 0100000, UNIX_FOLDER = 0040000 };

typedef struct {
    unzFile zip;
    const char *folder;
    const char *last_folder; /* Made already; its files mostly follow each other. */
    const char *cause;
} Extraction;

static UnpackingEnd fail(Extraction *extraction, const char *cause)
{
    extraction->cause = cause;
    return UNPACKING_FAILED;
}

static UnpackingEnd fail_as_damaged(Extraction *extraction)
{
    return fail(extraction, TR("it is no whole zip file"));
}

static UnpackingEnd end_of_writing(Extraction *extraction, const char *name, OsResult result)
{
    if (!result.code)
        return UNPACKED;
    extraction->cause = str_format("%s: %s", name, result.text);
    return result.code == OS_DISK_FULL ? UNPACKING_FILLS_DISK : UNPACKING_FAILED;
}

/* minizip reads a few bytes at a time, so it gets a buffered file. */
static void *open_wide(void *unused, const void *path, int mode)
{
    (void)unused, (void)mode;
    return _wfopen(path, L"rb");
}

static const char *decoded_name(const char *name, const unz_file_info64 *entry)
{
    if (entry->flag & FLAG_UTF8 || unicode_is_valid_utf8(bytes_of(name)))
        return name;
    wchar_t wide[LONGEST_NAME + 1] = {0};
    MultiByteToWideChar(DOS_CODE_PAGE, 0, name, -1, wide, LONGEST_NAME);
    return from_wide(wide);
}

static UnpackingEnd copy_content(Extraction *extraction, const char *name, ZPOS64_T size,
                                 HANDLE file)
{
    static char piece[PIECE_SIZE];
    if (unzOpenCurrentFile(extraction->zip) != UNZ_OK)
        return fail_as_damaged(extraction);
    int got = 0;
    while ((got = unzReadCurrentFile(extraction->zip, piece, sizeof piece)) > 0) {
        OsResult result = write_whole(file, (Bytes){piece, (size_t)got});
        if (result.code)
            return end_of_writing(extraction, name, result);
        size -= (ZPOS64_T)got;
    }
    /* Closing compares the checksum, but only that of a file that was read whole. */
    if (unzCloseCurrentFile(extraction->zip) != UNZ_OK || got < 0 || size > 0)
        return fail_as_damaged(extraction);
    return end_of_writing(extraction, name, result_of_call(FlushFileBuffers(file)));
}

static UnpackingEnd write_entry(Extraction *extraction, const char *name, ZPOS64_T size)
{
    const char *path = path_join(extraction->folder, str_replace(name, "/", "\\"));
    bool is_folder = str_ends(path, "\\");
    const char *folder = path_parent(is_folder ? path_join(path, "any") : path);
    OsResult result =
        str_eq(folder, extraction->last_folder) ? os_result(OS_OK) : folder_make_all(folder);
    extraction->last_folder = folder;
    if (result.code || is_folder)
        return end_of_writing(extraction, name, result);
    HANDLE file = CreateFileW(wide_path(path), GENERIC_WRITE, 0, NULL, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return end_of_writing(extraction, name, result_of_call(FALSE));
    UnpackingEnd end = copy_content(extraction, name, size, file);
    CloseHandle(file);
    return end;
}

static UnpackingEnd extract_entry(Extraction *extraction)
{
    unz_file_info64 entry;
    char stored[LONGEST_NAME + 1] = {0};
    if (unzGetCurrentFileInfo64(extraction->zip, &entry, stored, LONGEST_NAME, NULL, 0, NULL, 0) !=
        UNZ_OK)
        return fail_as_damaged(extraction);
    const char *name = decoded_name(stored, &entry);
    if (entry_name_escapes(name)) {
        extraction->cause = str_format(TR("%s leaves its folder"), unicode_visible(name));
        return UNPACKING_ESCAPES;
    }
    if (strlen(stored) != entry.size_filename || !entry_name_suits_windows(name))
        return fail(extraction, str_format(TR("\"%.100s\" is no name for a file on Windows"),
                                           unicode_visible(name)));
    unsigned long kind = entry.external_fa >> 16 & UNIX_KIND;
    if (kind != 0 && kind != UNIX_FILE && kind != UNIX_FOLDER)
        return fail(extraction, str_format(TR("%s is a link or a special file"), name));
    if (entry.flag & FLAG_ENCRYPTED ||
        (entry.compression_method != 0 && entry.compression_method != Z_DEFLATED))
        return fail(
            extraction,
            str_format(TR("%s is encrypted, or packed by another method than Deflate"), name));
    return write_entry(extraction, name, entry.uncompressed_size);
}

static UnpackingEnd extract_all(Extraction *extraction)
{
    unz_global_info64 whole;
    if (!extraction->zip || unzGetGlobalInfo64(extraction->zip, &whole) != UNZ_OK)
        return fail_as_damaged(extraction);
    if (whole.number_entry > ZIP_MOST_ENTRIES)
        return fail(extraction, str_format(TR("it holds more than %d files"), ZIP_MOST_ENTRIES));
    UnpackingEnd end = UNPACKED;
    for (ZPOS64_T i = 0; i < whole.number_entry && end == UNPACKED; i++) {
        if (i > 0 && unzGoToNextFile(extraction->zip) != UNZ_OK)
            return fail_as_damaged(extraction);
        end = extract_entry(extraction);
    }
    return end;
}

UnpackingEnd zip_extract(const char *zip, const char *folder, const char **cause)
{
    zlib_filefunc64_def reading;
    fill_fopen64_filefunc(&reading);
    reading.zopen64_file = open_wide;
    Extraction extraction = {.zip = unzOpen2_64(wide_path(zip), &reading), .folder = folder};
    UnpackingEnd end = extract_all(&extraction);
    if (extraction.zip)
        unzClose(extraction.zip);
    *cause = extraction.cause;
    return end;
}
