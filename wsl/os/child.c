#include "wsl/os/child.h"

#include "shared/base/exit_code.h"
#include "wsl/os/counters.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LINE = 16384, PATIENCE_MS = 200 };

static const int passed_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

static volatile sig_atomic_t running_child, is_interrupted;

static void pass_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    int saved = errno;
    if (number != SIGUSR1 && number != SIGUSR2)
        is_interrupted = 1;
    /* What the terminal sends has reached the child already. */
    if (running_child > 0 && (info->si_code != SI_KERNEL || number == SIGHUP))
        kill(running_child, number);
    errno = saved;
}

static char **as_array(StrList list)
{
    char **array = mem_alloc((list.count + 1) * sizeof *array);
    if (list.count > 0)
        memcpy(array, list.items, list.count * sizeof *array);
    return array;
}

/* Returns only on failure, with errno set. */
static void become(const Child *child, int output)
{
    int nothing = child->watch ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    if ((child->folder && chdir(child->folder) != 0) ||
        (child->watch && (dup2(nothing, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
                          dup2(output, STDERR_FILENO) < 0)))
        return;
    environ = as_array(child->variables);
    execvp(child->argv.items[0], as_array(child->argv));
}

/* Ends with the child, since a server that it has left behind may keep the pipe open. */
static int watch_output(const Child *child, int output)
{
    static char line[LONGEST_LINE];
    char chunk[LONGEST_LINE];
    size_t length = 0;
    int status = 0;
    bool has_ended = false;
    for (;;) {
        has_ended = has_ended || waitpid(running_child, &status, WNOHANG) > 0;
        int ready =
            poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, has_ended ? 0 : PATIENCE_MS);
        ssize_t got = ready > 0 ? read(output, chunk, sizeof chunk) : -1;
        if (got == 0 || (ready == 0 && has_ended))
            break;
        for (ssize_t i = 0; i < got; i++) {
            line[length] = chunk[i];
            length += chunk[i] != '\n' && chunk[i] != 0;
            if (chunk[i] != '\n' && length + 1 < sizeof line)
                continue;
            line[length] = 0;
            child->watch(line, child->context);
            length = 0;
        }
    }
    line[length] = 0;
    if (length > 0)
        child->watch(line, child->context);
    while (!has_ended && waitpid(running_child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static int wait_for(pid_t id)
{
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

/* A signal that the caller ignores, as under nohup, stays ignored for the child too. */
static void catch_signals(struct sigaction *before, sigset_t *mask)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&held, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &held, mask);
    struct sigaction action = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO};
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        if (sigaction(passed_signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(passed_signals[i], &action, NULL);
}

static void restore_signals(const struct sigaction *before, const sigset_t *mask)
{
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaction(passed_signals[i], &before[i], NULL);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

ChildEnd child_run(const Child *child)
{
    long long kills_before = oom_kill_count();
    int output[2] = {-1, -1};
    int failure[2] = {-1, -1};
    if (pipe2(output, O_CLOEXEC) != 0 || pipe2(failure, O_CLOEXEC) != 0)
        return (ChildEnd){.start = result_of_errno(errno)};
    struct sigaction before[COUNT_OF(passed_signals)];
    sigset_t mask;
    catch_signals(before, &mask);
    pid_t id = fork();
    int error = id < 0 ? errno : 0;
    if (id == 0) {
        restore_signals(before, &mask);
        become(child, output[1]);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0);
    }
    running_child = id;
    close(output[1]);
    close(failure[1]);
    /* The failure pipe closes unwritten when the exec succeeds. */
    bool has_started = id > 0 && read(failure[0], &error, sizeof error) <= 0;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    int status = 0;
    if (id > 0)
        status = has_started && child->watch ? watch_output(child, output[0]) : wait_for(id);
    running_child = 0;
    restore_signals(before, &mask);
    close(output[0]);
    close(failure[0]);
    return (ChildEnd){.start = result_of_errno(error),
                      .code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                      .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                      .was_interrupted = is_interrupted,
                      .oom_kills = kills_before < 0 ? -1 : oom_kill_count() - kills_before};
}

bool was_interrupted(void)
{
    return is_interrupted;
}

int in_own_process(int (*work)(void *), void *context)
{
    struct sigaction before[COUNT_OF(passed_signals)];
    sigset_t mask;
    catch_signals(before, &mask);
    running_child = fork();
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (running_child == 0)
        _exit(work(context));
    int status = running_child > 0 ? wait_for(running_child) : W_EXITCODE(work(context), 0);
    running_child = 0;
    restore_signals(before, &mask);
    return WIFEXITED(status) && !is_interrupted ? WEXITSTATUS(status) : EXIT_INCOMPLETE;
}
