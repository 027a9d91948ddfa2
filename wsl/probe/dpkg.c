#include "wsl/probe/dpkg.h"

#include "shared/os/files.h"
#include "wsl/os/linux.h"

#include <string.h>

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes && !str_starts(name, *prefixes))
        prefixes++;
    return *prefixes;
}

static const char *field(Bytes stanza, const char *label)
{
    const char *end = stanza.data + stanza.size;
    const char *start = memmem(stanza.data, stanza.size, label, strlen(label));
    if (!start)
        return "";
    start += strlen(label);
    const char *line_end = memchr(start, '\n', (size_t)(end - start));
    return str_between(start, line_end ? line_end : end);
}

/* Goes from line to line, since memmem is slow for two bytes, and the file has a megabyte. */
static size_t end_of_stanza(Bytes status, size_t start)
{
    const char *last = status.data + status.size - 1;
    for (const char *at = status.data + start; (at = memchr(at, '\n', (size_t)(last - at))); at++)
        if (at[1] == '\n')
            return (size_t)(at - status.data);
    return status.size;
}

Packages dpkg_parse(Bytes status)
{
    static const char *const prefixes[] = {"cuda",      "cudnn",    "nccl",      "nvidia",
                                           "libcuda",   "libcudnn", "libcublas", "libcufft",
                                           "libcurand", "libcusol", "libcusp",   "libnccl",
                                           "libnvidia", "libnvjit", NULL};
    enum { LONGEST_PREFIX = 9 };
    static const char label[] = "Package: ";
    Packages packages = {0};
    for (size_t at = 0; at + sizeof label + LONGEST_PREFIX < status.size;) {
        Bytes stanza = bytes_slice(status, at, end_of_stanza(status, at));
        at += stanza.size + 2;
        if (stanza.size < sizeof label + LONGEST_PREFIX ||
            !starts_with_any(str_after(stanza.data, label), prefixes))
            continue;
        const char *state = field(stanza, "\nStatus: ");
        if (!str_ends(state, "config-files") && !str_ends(state, "not-installed"))
            *LIST_ADD(packages) =
                (Package){.name = field(stanza, label), .version = field(stanza, "\nVersion: ")};
    }
    return packages;
}

typedef struct {
    bool is_read;
    Packages packages;
    StrList lists;
} Database;

static Database known;

void dpkg_forget(void)
{
    known = (Database){0};
}

Packages dpkg_packages(void)
{
    if (!known.is_read) {
        Bytes status = os_map_file("/var/lib/dpkg/status");
        known.packages = dpkg_parse(status);
        os_unmap_file(status);
    }
    known.is_read = true;
    return known.packages;
}

/* The file list of each of those packages. */
static StrList file_lists(void)
{
    Packages packages = dpkg_packages();
    while (known.lists.count < packages.count) {
        const char *name = packages.items[known.lists.count].name;
        const char *list = NULL;
        /* These list thousands of files, and no library or compiler. */
        if (!str_contains(name, "-doc") && !str_contains(name, "nsight") &&
            !str_contains(name, "cccl"))
            list = first_existing("/var/lib/dpkg/info", STRLIST(str_format("%s.list", name),
                                                                str_format("%s:amd64.list", name)));
        Bytes content = bytes_of("");
        if (list)
            file_read(list, FILE_LIMIT, &content);
        strlist_add(&known.lists, content.data);
    }
    return known.lists;
}

const char *dpkg_owner(const char *path)
{
    StrList lists = file_lists();
    const char *line = str_format("\n%s\n", path);
    Packages packages = dpkg_packages();
    for (size_t i = 0; i < lists.count && i < packages.count; i++)
        if (str_contains(lists.items[i], line))
            return packages.items[i].name;
    return NULL;
}

bool is_driver_package(const char *name)
{
    static const char *const prefixes[] = {"cuda-drivers",         "cuda-runtime-",
                                           "cuda-demo-suite-",     "cuda-compat-",
                                           "nvidia-driver",        "nvidia-open",
                                           "nvidia-dkms",          "nvidia-headless",
                                           "nvidia-utils-",        "libnvidia-gl",
                                           "libnvidia-compute",    "nvidia-kernel-",
                                           "nvidia-compute-utils", NULL};
    const char *release = str_after(name, "cuda-");
    return (starts_with_any(name, prefixes) && !str_starts(name, "nvidia-opencl")) ||
           (release && char_is_digit(*release)) ||
           strlist_has(STRLIST("cuda", "libcuda1", "libnvidia-ml1", "nvidia-smi"), name);
}
