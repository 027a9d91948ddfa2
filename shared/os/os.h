/* Everything that shared/ asks of the operating system. win/os/ and wsl/os/ implement it.
 * Text and paths are UTF-8. A look at a file that fails with OS_FAILED is noted in read_errors.h.
 */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

typedef enum {
    OS_OK,
    OS_NOT_FOUND,
    OS_NOT_A_FILE,
    OS_TOO_LARGE,
    OS_READ_ONLY,
    OS_DENIED,
    OS_IN_USE,
    OS_DISK_FULL,
    OS_FAILED,
} OsCode;

typedef struct {
    OsCode code;
    const char *text; /* The cause, as a phrase; NULL with OS_OK. */
} OsResult;

/* Files */

extern const char os_path_separator;

typedef struct {
    bool is_folder, is_executable;
    bool is_link, is_special; /* Special is a device, a pipe or a socket. */
    long long size;
    long long modified; /* Unix time, by the clock of whoever serves the file. */
    long long modified_ns;
    long long changed_ns; /* Moves at any change of the file. 0 where that is not known. */
    unsigned long long volume, index; /* Together they identify the file; index 0 is unknown. */
} OsFileInfo;

typedef enum {
    OS_WRITE_QUICK,   /* For files that can be made again. */
    OS_WRITE_DURABLE, /* Flushed to the disk before it replaces the old file. */
    OS_WRITE_OWN, /* As quick, for one that only wslcuda writes: the old file is not looked at. */
} OsWriteMode;

/* Follows links. */
OsResult os_file_info(const char *path, OsFileInfo *info);

/* The same of a link itself. */
OsResult os_entry_info(const char *path, OsFileInfo *info);

bool os_is_link(const char *path);

/* Returns what a link holds, or NULL for anything else. Far cheaper than os_real_path. */
const char *os_link_target(const char *path);

/* Returns the path with every link resolved, or NULL if it does not exist. */
const char *os_real_path(const char *path);

/* Whether sudo would be needed to make or replace the file. Never on Windows. */
bool os_needs_root(const char *path);

/* Shows a large file without copying it. No zero byte follows. Empty if it cannot be read. */
Bytes os_map_file(const char *path);
void os_unmap_file(Bytes mapped);

/* Reads to the file's end, or until it has more than the limit. A zero byte follows the content. */
OsResult os_read_past(const char *path, size_t limit, Bytes *content);

enum { OS_PIECE_SIZE = 1 << 16 };

/* Returns whether to go on. The piece is good only during the call. */
typedef bool OsPieceTaker(Bytes piece, void *context);

/* Reads a file or a pipe of any size, piece by piece. A NULL path is standard input. */
OsResult os_read_pieces(const char *path, OsPieceTaker *take, void *context);

/* Creates or replaces a file in one step, so that readers see the old content or the new. Follows
 * links, keeps permissions and attributes, refuses a read-only file, and retries while the file is
 * in use. A file with several hard links is rewritten in place, since a rename would part them. */
OsResult os_write_file(const char *path, Bytes content, OsWriteMode mode);

/* A file that grows at its end, as a download does. */
typedef struct OsAppender OsAppender;

/* Makes the file if need be, and gives its size. */
OsResult os_append_open(const char *path, OsAppender **appender, long long *size);
OsResult os_append(OsAppender *appender, Bytes bytes);

/* Empties the file. */
OsResult os_append_from_start(OsAppender *appender);
OsResult os_append_close(OsAppender *appender);

typedef struct {
    const char *path; /* With every link resolved. */
    bool is_written_in_place;
} OsWriteTarget;

/* Tells how os_write_file would replace an existing file. */
OsResult os_write_target(const char *path, OsWriteTarget *target);

/* Creates an empty file, or gives OS_IN_USE if the name is taken. Of all who try, on either side,
 * only one succeeds. */
OsResult os_create_file(const char *path);

OsResult os_remove_file(const char *path);
OsResult os_rename(const char *from, const char *to);

/* Gives a file a second name. Follows no link. */
OsResult os_hard_link(const char *file, const char *name);

/* Makes one level. An existing folder is success. */
OsResult os_make_folder(const char *path);

/* Removes a folder only if it is empty. */
OsResult os_remove_folder(const char *path);

/* Removes a folder with all that is in it. Follows no link, and stays on one file system. */
OsResult os_remove_tree(const char *path);

/* Keeps other accounts out of a folder, where the system does not already. */
void os_make_private(const char *path);

/* Gives names without "." and "..", in no order. */
OsResult os_list_folder(const char *path, StrList *names);

/* Returns the sorted names of real folders. Links are left out: they can lead to a slow drive. */
StrList os_subfolder_names(const char *path);

/* The path need not exist, and links stay as they are. */
const char *os_absolute_path(const char *path);

/* Gives the free bytes of the volume that holds an existing folder, and a name for that volume. */
OsResult os_free_space(const char *folder, const char **volume, long long *bytes);

/* Whether a program holds the file open for writing. False where the system cannot tell. */
bool os_file_in_use(const char *path);

/* Holds a lock on the file until the process ends, or gives OS_IN_USE at once. It binds processes
 * of this side only. */
OsResult os_try_lock(const char *path);

/* Gives up every lock that is held. */
void os_unlock(void);

/* Processes */

typedef struct {
    StrList argv;          /* The first word is a path. No shell is involved. */
    const char *folder;    /* NULL keeps the current one. */
    StrList environment;   /* Changes only: "NAME=value" sets, "NAME" removes. */
    const char *user;      /* For root on Linux: run as this account. Else NULL. */
    bool prints_to_errors; /* With shared streams: keeps its output off standard output. */
    bool is_worker;        /* On Windows: Ctrl-C passes it by, and it ends with this process. */
    bool shares_streams;   /* Else it gets no input or terminal, and its output is collected. */
    /* On Linux, without shared streams: */
    Bytes input;             /* Its input after all, of at most 1 MB. */
    bool prints_to_terminal; /* Its output is collected through a pseudo-terminal, if there is one.
                              */
} OsCommand;

typedef struct {
    bool ended, crashed;
    long long code; /* The exit code; for a crash, the signal or exception. */
    Bytes output, errors;
} OsProcessState;

/* Output beyond this is read and dropped. */
enum { OS_OUTPUT_LIMIT = 1 << 20 };

typedef struct OsProcess OsProcess;

OsResult os_start(const OsCommand *command, OsProcess **process);

/* Never waits. */
OsProcessState os_poll(OsProcess *process);

/* Never waits either: a process stuck inside a driver may take for ever to end. */
void os_kill(OsProcess *process);

/* Collects the output of every child, and sleeps at most that long. */
void os_idle(int milliseconds);

/* The words that start this very program again. */
StrList os_self_command(void);

/* The folder that holds this program. */
const char *os_program_folder(void);

/* Returns the first executable of that name in a list like PATH, or NULL. Windows adds ".exe".
 * Relative folders are passed over, so that the current folder cannot supply a program. */
const char *os_find_program(const char *name, const char *search_path);

/* Those that this process may run on. */
int os_processor_count(void);

/* Libraries */

typedef void (*OsFunction)(void);

/* On Windows the path must be absolute. */
OsResult os_load_library(const char *path, void **library);
OsFunction os_find_function(void *library, const char *name);

/* The terminal */

typedef enum { OS_STDIN, OS_STDOUT, OS_STDERR } OsStream;

bool os_write_stream(OsStream stream, const char *text);
bool os_is_terminal(OsStream stream);

/* Whether standard output is a terminal that obeys colour codes. */
bool os_enable_colour(void);

/* Returns 0 if standard output is no terminal. */
int os_terminal_width(void);

/* Returns NULL at the end of input. */
const char *os_read_line(void);

/* The rest */

/* Returns NULL if the variable is not set. */
const char *os_variable(const char *name);

/* All of them, as "NAME=value". */
StrList os_variables(void);

long long os_monotonic_ms(void);
long long os_unix_time(void);

/* By the clock of changed_ns. 0 where that is not known. */
long long os_unix_time_ns(void);
void os_random(void *data, size_t size);

/* Ends the process without running any library's exit handlers. */
_Noreturn void os_exit_at_once(int code);
