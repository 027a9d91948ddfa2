#include "wsl/os/linux.h"

#include "shared/os/task.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <pwd.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { STREAM_COUNT = 2, MOST_WATCHED = 64, EXEC_FAILED = 127 };

struct OsProcess {
    pid_t id;
    bool has_own_group;
    int pipes[STREAM_COUNT]; /* Output and errors; -1 once closed. */
    Buffer collected[STREAM_COUNT];
    OsProcessState state;
    OsProcess *next;
};

static OsProcess *children;

static void close_once(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static bool become(const char *user)
{
    const struct passwd *account = getpwnam(user);
    return account && initgroups(user, account->pw_gid) == 0 && setgid(account->pw_gid) == 0 &&
           setuid(account->pw_uid) == 0;
}

static int open_input(Bytes input)
{
    if (input.size == 0)
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    /* The pipe must hold it all, since no one reads until the program has started. */
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || fcntl(ends[1], F_SETPIPE_SZ, (int)input.size) < 0)
        return -1;
    return write(ends[1], input.data, input.size) == (ssize_t)input.size ? ends[0] : -1;
}

/* As pipe2. The child's end passes bytes unchanged, and cannot be waited on for a key. */
static bool open_pseudo_terminal(int ends[2])
{
    struct termios mode;
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    const char *name = ends[0] >= 0 && unlockpt(ends[0]) == 0 ? ptsname(ends[0]) : NULL;
    ends[1] = name ? open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC) : -1;
    if (ends[1] >= 0 && tcgetattr(ends[1], &mode) == 0) {
        cfmakeraw(&mode);
        if (tcsetattr(ends[1], TCSANOW, &mode) == 0)
            return true;
    }
    close_once(&ends[0]);
    close_once(&ends[1]);
    return false;
}

/* In its own session a child cannot take the terminal, or be stopped for trying. It then misses
 * Ctrl-C, so it is tied to this process's life instead. */
static bool detach(int input, int output, int errors)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    return setsid() >= 0 && input >= 0 && dup2(input, STDIN_FILENO) >= 0 &&
           dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0;
}

/* Returns only on failure, with errno set. */
static void run_child(const OsCommand *command, int output, int errors)
{
    if ((command->user && !become(command->user)) ||
        (!command->shares_streams && !detach(open_input(command->input), output, errors)) ||
        (command->prints_to_errors && dup2(STDERR_FILENO, STDOUT_FILENO) < 0) ||
        (command->folder && chdir(command->folder) != 0))
        return;
    FOR_EACH (const char *, change, command->environment) {
        const char *equals = strchr(*change, '=');
        if (equals)
            setenv(str_between(*change, equals), equals + 1, 1);
        else
            unsetenv(*change);
    }
    char **argv = mem_alloc((command->argv.count + 1) * sizeof *argv);
    memcpy(argv, command->argv.items, command->argv.count * sizeof *argv);
    execv(argv[0], argv);
}

OsResult os_start(const OsCommand *command, OsProcess **process)
{
    enum { OUTPUT, ERRORS, FAILURE, PIPE_COUNT };
    int ends[PIPE_COUNT][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool has_pipes = true;
    for (int i = command->shares_streams ? FAILURE : OUTPUT; i < PIPE_COUNT && has_pipes; i++)
        has_pipes = (i == OUTPUT && command->prints_to_terminal && open_pseudo_terminal(ends[i])) ||
                    pipe2(ends[i], O_CLOEXEC) == 0;
    pid_t id = has_pipes ? fork() : -1;
    int error = id < 0 ? errno : 0;
    if (id == 0) {
        run_child(command, ends[OUTPUT][1], ends[ERRORS][1]);
        error = errno ? errno : EPERM;
        _exit(write(ends[FAILURE][1], &error, sizeof error) < 0 ? EXIT_FAILURE : EXEC_FAILED);
    }
    for (int i = 0; i < PIPE_COUNT; i++)
        close_once(&ends[i][1]);
    /* The failure pipe closes unwritten when the exec succeeds. */
    if (id > 0 && read(ends[FAILURE][0], &error, sizeof error) > 0)
        waitpid(id, NULL, 0);
    for (int i = error ? OUTPUT : FAILURE; i < PIPE_COUNT; i++)
        close_once(&ends[i][0]);
    if (error)
        return result_of_errno(error);

    *process = mem_alloc(sizeof **process);
    **process = (OsProcess){.id = id,
                            .has_own_group = !command->shares_streams,
                            .pipes = {ends[OUTPUT][0], ends[ERRORS][0]},
                            .next = children};
    children = *process;
    for (int i = 0; i < STREAM_COUNT && !command->shares_streams; i++)
        fcntl(ends[i][0], F_SETFL, O_NONBLOCK);
    return result_of_errno(0);
}

/* Bounded, so that a child that prints without end cannot outlast its deadline. */
static void collect(OsProcess *process)
{
    enum { MOST_READS = 32 };
    char chunk[65536];
    for (int i = 0; i < STREAM_COUNT; i++) {
        for (int reads = 0; process->pipes[i] >= 0 && reads < MOST_READS; reads++) {
            ssize_t got = read(process->pipes[i], chunk, sizeof chunk);
            if (got < 0 && (errno == EAGAIN || errno == EINTR))
                break;
            if (got <= 0)
                close_once(&process->pipes[i]);
            else if (process->collected[i].size < OS_OUTPUT_LIMIT)
                buffer_add(&process->collected[i], chunk, (size_t)got);
        }
    }
}

static void stop_collecting(OsProcess *process)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        close_once(&process->pipes[i]);
}

OsProcessState os_poll(OsProcess *process)
{
    OsProcessState *state = &process->state;
    int status = 0;
    if (!state->ended && waitpid(process->id, &status, WNOHANG) != 0) {
        state->ended = true;
        state->crashed = WIFSIGNALED(status);
        state->code = state->crashed ? WTERMSIG(status) : WEXITSTATUS(status);
    }
    collect(process);
    /* A daemon that the child left behind may hold the pipes for ever. */
    if (state->ended)
        stop_collecting(process);
    state->output = (Bytes){process->collected[0].data, process->collected[0].size};
    state->errors = (Bytes){process->collected[1].data, process->collected[1].size};
    return *state;
}

void os_kill(OsProcess *process)
{
    if (!process->state.ended)
        kill(process->has_own_group ? -process->id : process->id, SIGKILL);
    stop_collecting(process);
}

void os_idle(int milliseconds)
{
    struct pollfd watched[MOST_WATCHED];
    nfds_t count = 0;
    for (const OsProcess *child = children; child; child = child->next) {
        /* A child that has closed its pipes is about to end, and no pipe will tell. */
        if (child->has_own_group && !child->state.ended && child->pipes[0] < 0 &&
            milliseconds <= POLL_INTERVAL_MS)
            milliseconds = 1;
        for (int i = 0; i < STREAM_COUNT && count < MOST_WATCHED; i++)
            if (child->pipes[i] >= 0)
                watched[count++] = (struct pollfd){.fd = child->pipes[i], .events = POLLIN};
    }
    poll(watched, count, milliseconds);
    for (OsProcess *child = children; child; child = child->next)
        collect(child);
}

int os_processor_count(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}
