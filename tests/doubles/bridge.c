/* Stands in for wsl.exe (built for Windows) and for WSL's /init (built for Linux). It hands its
 * arguments and environment to the broker in tests/sim/bridge.py, on loopback, and relays the
 * output and the exit code. A frame is one kind byte, a 32-bit length and the payload. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <winsock2.h>

#include <fcntl.h>
#include <io.h>
#define PORT_FILE "C:\\pc\\port"
#define main wmain
typedef wchar_t *Word;
int wmain(int argc, Word *argv);
#else
#include <netinet/in.h>
#include <unistd.h>
#define PORT_FILE "/run/pc/port"
typedef int SOCKET;
typedef char *Word;
#endif

enum { BRIDGE_FAILED = 99, LARGEST_FRAME = 65536 };

static SOCKET broker;

static void put(char kind, const void *data, size_t size)
{
    uint32_t length = (uint32_t)size;
    static char frame[1 + sizeof length + LARGEST_FRAME];
    frame[0] = kind;
    memcpy(frame + 1, &length, sizeof length);
    memcpy(frame + 1 + sizeof length, data, size);
    send(broker, frame, (int)(1 + sizeof length + size), 0);
}

static void get(void *data, uint32_t size)
{
    for (uint32_t done = 0; done < size;) {
        long got = recv(broker, (char *)data + done, (int)(size - done), 0);
        if (got <= 0)
            exit(BRIDGE_FAILED);
        done += (uint32_t)got;
    }
}

#ifdef _WIN32
static void prepare(void)
{
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    _setmode(1, _O_BINARY);
    _setmode(2, _O_BINARY);
}

static void send_call(int argc, Word *argv)
{
    for (int i = 1; i < argc; i++)
        put('A', argv[i], 2 * wcslen(argv[i]));
    put('R', GetCommandLineW(), 2 * wcslen(GetCommandLineW()));
    for (const wchar_t *item = GetEnvironmentStringsW(); *item; item += wcslen(item) + 1)
        put('E', item, 2 * wcslen(item));
    put('W', "", 0);
    /* The real one makes its console raw, and a killed one leaves it so. */
    if (wcsstr(GetCommandLineW(), L" --exec "))
        SetConsoleMode(CreateFileW(L"CONIN$", GENERIC_READ | GENERIC_WRITE,
                                   FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0,
                                   NULL),
                       0);
}
#else
static void prepare(void)
{
}

static void send_call(int argc, Word *argv)
{
    for (int i = 1; i < argc; i++)
        put('A', argv[i], strlen(argv[i]));
    for (char **item = environ; *item; item++)
        put('E', *item, strlen(*item));
    char folder[4096] = "";
    if (getcwd(folder, sizeof folder))
        put('R', folder, strlen(folder));
    put('L', "", 0);
}
#endif

int main(int argc, Word *argv)
{
    char port[16] = {0};
    FILE *file = fopen(PORT_FILE, "r");
    if (!file || !fgets(port, sizeof port, file))
        return BRIDGE_FAILED;
    fclose(file);
    prepare();
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(port, NULL, 10))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    broker = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(broker, (struct sockaddr *)&address, sizeof address) != 0)
        return BRIDGE_FAILED;
    send_call(argc, argv);
    for (;;) {
        static char data[LARGEST_FRAME];
        char kind = 0;
        uint32_t size = 0;
        get(&kind, 1);
        get(&size, sizeof size);
        get(data, size);
        if (kind == 'X') {
            int32_t code = 0;
            memcpy(&code, data, sizeof code);
            return code;
        }
        if (write(kind - '0', data, size) < 0)
            return BRIDGE_FAILED;
    }
}
