#include "shared/handshake/exchange.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/os/files.h"
#include "shared/os/working_files.h"
#include "shared/side.h"

#include <string.h>

enum {
    EXCHANGE_FORMAT = 1,
    REPLY_LIMIT = 16 << 20,
    /* Time to write the reply after the slowest probe has given up. */
    REPLY_MARGIN_MS = 4000,
    /* A file can show on this side a moment after its writer has ended. */
    VISIBILITY_GRACE_MS = 500,
};

static const Schema request_schema =
    SCHEMA(Request, TEXT_FIELD(Request, nonce), NUMBER_FIELD(Request, probe_timeout_seconds),
           TEXT_FIELD(Request, environment));

static const char *folder_of(const char *home)
{
    return path_join(home, "exchange");
}

static const char *file_of(const char *home, const char *nonce, const char *role)
{
    return path_join(folder_of(home), str_format("%s.%s", nonce, role));
}

static Error write_file(const char *path, const char *text)
{
    OsResult result = os_write_file(path, bytes_of(text), OS_WRITE_QUICK);
    return cannot_write(path, result);
}

static void end(Exchange *exchange, Obstacle obstacle, const char *message)
{
    exchange->over = true;
    exchange->contact = (Contact){FACTS_ABSENT, obstacle, message};
}

/* Once in a run: with many distros, each request would look at all those before it. */
static void remove_leftovers(const char *home, const char *request_path)
{
    static bool is_tidy;
    if (is_tidy)
        return;
    is_tidy = true;
    StrList names = folder_names(folder_of(home));
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(folder_of(home), *name);
        if (is_random_id(str_until(*name, ".")) && !str_eq(path, request_path) &&
            is_a_day_older(path, request_path))
            os_remove_file(path);
    }
}

Exchange exchange_open(const char *home, const Schema *schema, const Settings *settings,
                       const char *environment)
{
    Exchange exchange = {.home = home,
                         .request = {random_id(), settings->probe_timeout, environment},
                         .schema = schema,
                         .start_timeout_ms = settings->start_timeout * 1000LL};
    const char *path = file_of(home, exchange.request.nonce, "request");
    OsResult made = folder_make_all(folder_of(home));
    Error error =
        made.code ? str_format(TR("The folder %s cannot be made: %s."), folder_of(home), made.text)
                  : write_file(path, json_render(schema_write_stored(
                                         &request_schema, EXCHANGE_FORMAT, &exchange.request)));
    if (error)
        end(&exchange, OBSTACLE_NO_HOME, error);
    else
        remove_leftovers(home, path);
    return exchange;
}

StrList exchange_share_variable(StrList environment, const char *name, const char *value,
                                const char *flags)
{
    const char *shared = os_variable("WSLENV");
    StrList changes = {0};
    FOR_EACH (const char *, change, environment) {
        if (str_starts(*change, "WSLENV="))
            shared = str_after(*change, "WSLENV=");
        else
            strlist_add(&changes, *change);
    }
    StrList others = str_split(shared, ":");
    StrList items = {0};
    FOR_EACH (const char *, item, others)
        if (!str_eq(str_until(*item, "/"), name))
            strlist_add(&items, *item);
    strlist_add(&items, str_format("%s%s", name, flags));
    strlist_add(&changes, str_format("%s=%s", name, value));
    strlist_add(&changes, str_format("WSLENV=%s", str_join(items, ":")));
    return changes;
}

void exchange_start(Exchange *exchange, OsCommand command)
{
    strlist_extend(&command.argv, STRLIST("answer", exchange->request.nonce));
    command.environment =
        exchange_share_variable(command.environment, HOME_VARIABLE, exchange->home, "/p");
    exchange->task = task_start(&command, exchange->start_timeout_ms);
    exchange->over = false;
    exchange->give_up_at = 0;
    if (!exchange->task.process)
        end(exchange, OBSTACLE_NO_REPLY,
            str_format(TR("%s cannot be started: %s."), command.argv.items[0],
                       exchange->task.start.text));
}

static Error read_reply(Exchange *exchange, const char *path)
{
    Bytes bytes;
    OsResult result = file_read(path, REPLY_LIMIT, &bytes);
    if (result.code)
        return str_format(TR("It cannot be read: %s."), result.text);
    json_t *reply = NULL;
    Request echo;
    Error error = json_parse_object(bytes, &reply);
    if (!error)
        error = schema_read_stored(&request_schema, EXCHANGE_FORMAT, reply, &echo);
    if (error)
        return error;
    if (!str_eq(echo.nonce, exchange->request.nonce))
        return TR("It answers another request.");
    const json_t *facts = json_object_get(reply, "facts");
    if (str_empty(json_string_value(json_object_get(facts, "taken_at"))))
        return TR("It holds no facts.");
    exchange->facts = mem_alloc(exchange->schema->size);
    return schema_read(exchange->schema, facts, exchange->facts);
}

/* wsl.exe mixes UTF-16 and UTF-8 in one stream, so only the ASCII of it can be trusted. */
static const char *ascii_of(Bytes output)
{
    Buffer text = {0};
    for (size_t i = 0; i < output.size; i++) {
        unsigned char byte = (unsigned char)output.data[i];
        if (byte != 0)
            buffer_add_char(&text, byte >= ' ' && byte < 0x7F ? byte : ' ');
    }
    return buffer_text(&text);
}

#define WSL_EXE_FAILED 0xFFFFFFFFLL /* Its -1. */

static void end_without_reply(Exchange *exchange)
{
    const Task *task = &exchange->task;
    const char *said =
        str_format("%s %s", ascii_of(task->state.output), ascii_of(task->state.errors));
    Bytes output = task->state.errors.size > 0 ? task->state.errors : task->state.output;
    const char *words = str_join(str_split(unicode_decode_output(output), " \r\n"), " ");
    const char *token = strstr(said, "Wsl/");
    /* The in-box WSL gives a bare HRESULT. */
    if (!token)
        token = strstr(said, "0x8");
    if (token && !exchange->started) {
        end(exchange, OBSTACLE_WSL_ERROR, str_until(token, " "));
    } else if (task->state.code == WSL_EXE_FAILED && !exchange->started && *words) {
        /* The in-box WSL mostly gives a translated sentence, and no code. */
        end(exchange, OBSTACLE_WSL_ERROR, str_format("%.300s", words));
    } else if (task->timed_out && !exchange->started) {
        end(exchange, OBSTACLE_START_TIMEOUT,
            str_format(TR("It did not start within %lld s."), exchange->start_timeout_ms / 1000));
    } else if (task->timed_out) {
        end(exchange, OBSTACLE_NO_REPLY, TR("It started, but did not answer in time."));
    } else {
        end(exchange, OBSTACLE_NO_REPLY,
            *words
                ? str_format(TR("It ended without an answer, saying: %.300s"), words)
                : str_format(TR("It ended without an answer, with code %lld."), task->state.code));
    }
}

static void look_for_mark(Exchange *exchange)
{
    if (exchange->started ||
        !file_exists(file_of(exchange->home, exchange->request.nonce, "started")))
        return;
    exchange->started = true;
    exchange->task.deadline =
        os_monotonic_ms() + exchange->request.probe_timeout_seconds * 1000 + REPLY_MARGIN_MS;
}

bool exchange_poll(Exchange *exchange)
{
    if (exchange->over)
        return true;
    /* The mark lifts the start deadline, so it comes before the process. After an end the files are
     * looked at again, so that nothing written just before it is missed. */
    look_for_mark(exchange);
    bool ended = task_poll(&exchange->task);
    if (ended)
        look_for_mark(exchange);
    long long now = os_monotonic_ms();
    const char *reply = file_of(exchange->home, exchange->request.nonce, "reply");
    bool has_reply = file_exists(reply);
    Error error = has_reply ? read_reply(exchange, reply) : NULL;
    if (has_reply && !error) {
        exchange->over = true;
        exchange->contact = (Contact){.freshness = FACTS_LIVE};
        return true;
    }
    if (exchange->give_up_at == 0 && (ended || error)) {
        bool may_yet_show = error || (exchange->started && !exchange->task.timed_out);
        exchange->give_up_at = now + (may_yet_show ? VISIBILITY_GRACE_MS : 0);
    }
    if (exchange->give_up_at == 0 || now < exchange->give_up_at)
        return false;
    if (error)
        end(exchange, OBSTACLE_NO_REPLY, str_format(TR("Its answer is unusable. %s"), error));
    else
        end_without_reply(exchange);
    return true;
}

void exchange_close(Exchange *exchange)
{
    static const char *const roles[] = {"request", "started", "reply"};
    if (exchange->contact.freshness != FACTS_LIVE)
        task_abandon(&exchange->task);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        os_remove_file(file_of(exchange->home, exchange->request.nonce, roles[i]));
}

Error exchange_accept(const char *home, const char *nonce, Request *request)
{
    if (!is_random_id(nonce))
        return TR("That is not the name of a request.");
    const char *path = file_of(home, nonce, "request");
    Bytes bytes;
    OsResult result = file_read(path, FILE_LIMIT, &bytes);
    if (result.code)
        return cannot_read(path, result);
    Error error = schema_parse_stored(&request_schema, EXCHANGE_FORMAT, bytes, request);
    if (error)
        return str_format(TR("The request is unusable. %s"), error);
    if (!str_eq(request->nonce, nonce))
        return TR("The request is not the one that was named.");
    request->probe_timeout_seconds =
        size_min(size_max(request->probe_timeout_seconds, 1), LONGEST_TIMEOUT);
    return write_file(file_of(home, nonce, "started"), "");
}

Error exchange_reply(const char *home, const Request *request, const Schema *schema,
                     const void *facts)
{
    json_t *reply = schema_write_stored(&request_schema, EXCHANGE_FORMAT, request);
    json_put(reply, "facts", schema_write(schema, facts));
    return write_file(file_of(home, request->nonce, "reply"), json_render(reply));
}

void exchange_mark_start(const char *home, const char *nonce)
{
    if (!str_empty(home) && nonce && is_random_id(nonce) && !folder_make_all(folder_of(home)).code)
        os_create_file(file_of(home, nonce, "started"));
}

bool exchange_take_mark(const char *home, const char *nonce)
{
    return home && os_remove_file(file_of(home, nonce, "started")).code != OS_NOT_FOUND;
}
