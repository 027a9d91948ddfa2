#include "shared/conf/keys.h"

#include <string.h>

/* Source: microsoft/WSL at 3e27a6a50177, src/windows/common/WslCoreConfig.cpp. */
static const ConfKey wslconfig_keys[] = {
    {.name = "wsl2.memory", .type = CONF_SIZE},
    {.name = "wsl2.swap", .type = CONF_SIZE},
    {.name = "wsl2.defaultVhdSize", .type = CONF_SIZE},
    {.name = "wsl2.swapFile", .type = CONF_PATH},
    {.name = "wsl2.kernel", .type = CONF_PATH},
    {.name = "wsl2.kernelModules", .type = CONF_PATH},
    {.name = "wsl2.systemDistro", .type = CONF_PATH},
    {.name = "wsl2.crashDumpFolder", .type = CONF_PATH},
    {.name = "wsl2.processors", .type = CONF_INT},
    {.name = "wsl2.vmIdleTimeout", .type = CONF_INT},
    {.name = "wsl2.kernelBootTimeout", .type = CONF_INT},
    {.name = "wsl2.distributionStartTimeout", .type = CONF_INT},
    {.name = "wsl2.mountDeviceTimeout", .type = CONF_INT},
    {.name = "wsl2.dhcpTimeout", .type = CONF_INT},
    {.name = "wsl2.kernelDebugPort", .type = CONF_INT},
    {.name = "wsl2.maxCrashDumpCount", .type = CONF_INT},
    {.name = "wsl2.gpuSupport", .type = CONF_BOOL},
    {.name = "wsl2.guiApplications", .type = CONF_BOOL},
    {.name = "wsl2.safeMode", .type = CONF_BOOL},
    {.name = "wsl2.hostFileSystemAccess", .type = CONF_BOOL},
    {.name = "wsl2.localhostForwarding", .type = CONF_BOOL},
    {.name = "wsl2.dnsTunneling", .type = CONF_BOOL, .alias = "experimental.dnsTunneling"},
    {.name = "wsl2.dnsProxy", .type = CONF_BOOL},
    {.name = "wsl2.firewall", .type = CONF_BOOL, .alias = "experimental.firewall"},
    {.name = "wsl2.autoProxy", .type = CONF_BOOL, .alias = "experimental.autoProxy"},
    {.name = "wsl2.dhcp", .type = CONF_BOOL},
    {.name = "wsl2.loadDefaultKernelModules", .type = CONF_BOOL},
    {.name = "wsl2.isolateDistroCgroup", .type = CONF_BOOL},
    {.name = "wsl2.telemetry", .type = CONF_BOOL},
    {.name = "wsl2.nestedVirtualization", .type = CONF_BOOL},
    {.name = "wsl2.hardwarePerformanceCounters", .type = CONF_BOOL},
    {.name = "wsl2.virtio", .type = CONF_BOOL},
    {.name = "wsl2.debugConsole", .type = CONF_BOOL},
    {.name = "wsl2.earlyBootLogging", .type = CONF_BOOL},
    {.name = "wsl2.ipv6", .type = CONF_BOOL},
    {.name = "wsl2.virtiofs", .type = CONF_BOOL},
    {.name = "wsl2.virtio9p", .type = CONF_BOOL},
    {.name = "wsl2.kernelCommandLine", .type = CONF_TEXT},
    {.name = "wsl2.loadKernelModules", .type = CONF_TEXT},
    {.name = "wsl2.vmSwitch", .type = CONF_TEXT},
    {.name = "wsl2.debugConsoleLogFile", .type = CONF_TEXT},
    {.name = "wsl2.macAddress", .type = CONF_MAC},
    {.name = "wsl2.networkingMode",
     .type = CONF_ENUM,
     .choices = "nat none bridged mirrored consomme virtioproxy",
     .alias = "experimental.networkingMode"},
    {.name = "general.instanceIdleTimeout", .type = CONF_INT},
    {.name = "general.distributionInstallPath", .type = CONF_PATH},
    {.name = "experimental.autoMemoryReclaim",
     .type = CONF_ENUM,
     .choices = "dropCache gradual disabled"},
    {.name = "experimental.sparseVhd", .type = CONF_BOOL},
    {.name = "experimental.bestEffortDnsParsing", .type = CONF_BOOL},
    {.name = "experimental.hostAddressLoopback", .type = CONF_BOOL},
    {.name = "experimental.setVersionDebug", .type = CONF_BOOL},
    {.name = "experimental.virtioFsAggregateShares", .type = CONF_BOOL},
    {.name = "experimental.dnsTunnelingIpAddress", .type = CONF_IPV4},
    {.name = "experimental.ignoredPorts", .type = CONF_PORTS},
    {.name = "experimental.initialAutoProxyTimeout", .type = CONF_INT},
    {.name = "experimental.swiotlb", .type = CONF_SIZE},
    {0},
};

/* Source: the same commit, src/linux/init/WslDistributionConfig.cpp. */
static const ConfKey wsl_conf_keys[] = {
    {.name = "gpu.enabled", .type = CONF_BOOL},
    {.name = "gpu.appendLibPath", .type = CONF_BOOL},
    {.name = "automount.enabled", .type = CONF_BOOL},
    {.name = "automount.mountFsTab", .type = CONF_BOOL},
    {.name = "automount.ldconfig", .type = CONF_BOOL},
    {.name = "automount.root", .type = CONF_TEXT},
    {.name = "automount.options", .type = CONF_TEXT},
    {.name = "automount.cgroups", .type = CONF_ENUM, .choices = "v1 v2"},
    {.name = "interop.enabled", .type = CONF_BOOL},
    {.name = "interop.appendWindowsPath", .type = CONF_BOOL},
    {.name = "boot.systemd", .type = CONF_BOOL},
    {.name = "boot.protectBinfmt", .type = CONF_BOOL},
    {.name = "boot.command", .type = CONF_TEXT},
    {.name = "boot.initTimeout", .type = CONF_INT},
    {.name = "user.default", .type = CONF_TEXT},
    {.name = "network.generateHosts", .type = CONF_BOOL},
    {.name = "network.generateResolvConf", .type = CONF_BOOL},
    {.name = "network.hostname", .type = CONF_TEXT},
    {.name = "time.useWindowsTimezone", .type = CONF_BOOL},
    {.name = "filesystem.umask", .type = CONF_INT},
    {.name = "general.guiApplications", .type = CONF_BOOL},
    {.name = "fileServer.enabled", .type = CONF_BOOL},
    {.name = "fileServer.logTruncate", .type = CONF_BOOL},
    {.name = "fileServer.logFile", .type = CONF_TEXT},
    {.name = "fileServer.logLevel", .type = CONF_INT},
    {0},
};

const ConfKey *conf_keys(ConfDialect dialect)
{
    return dialect == CONF_WSLCONFIG ? wslconfig_keys : wsl_conf_keys;
}

const ConfKey *conf_key_find(ConfDialect dialect, const char *name)
{
    for (const ConfKey *key = conf_keys(dialect); key->name; key++)
        if (str_eq_nocase(key->name, name) || (key->alias && str_eq_nocase(key->alias, name)))
            return key;
    return NULL;
}

/* Returns how many keys have the word, and gives the last. */
static int keys_with_word(ConfDialect dialect, const char *word, const ConfKey **found)
{
    int count = 0;
    for (const ConfKey *key = conf_keys(dialect); key->name; key++) {
        if (str_eq_nocase(conf_key_word(key->name), word)) {
            *found = key;
            count++;
        }
    }
    return count;
}

const ConfKey *conf_key_of_other_file(ConfDialect dialect, const char *name)
{
    ConfDialect other = dialect == CONF_WSLCONFIG ? CONF_WSL_CONF : CONF_WSLCONFIG;
    const ConfKey *key = conf_key_find(other, name);
    if (key)
        return key;
    const char *word = conf_key_word(name);
    bool is_only_there =
        keys_with_word(dialect, word, &key) == 0 && keys_with_word(other, word, &key) == 1;
    return is_only_there ? key : NULL;
}

const ConfKey *conf_key_guess(ConfDialect dialect, const char *name)
{
    static StrList names[2];
    static StrList words[2];
    const ConfKey *keys = conf_keys(dialect);
    for (const ConfKey *key = keys + names[dialect].count; key->name; key++) {
        strlist_add(&names[dialect], key->name);
        strlist_add(&words[dialect], conf_key_word(key->name));
    }
    const char *whole = str_nearest(name, names[dialect]);
    const char *word = str_nearest(conf_key_word(name), words[dialect]);
    for (const ConfKey *key = keys; key->name; key++)
        if (whole ? str_eq(key->name, whole) : str_eq(conf_key_word(key->name), word))
            return key;
    return NULL;
}

const char *conf_key_section(const char *name)
{
    return strchr(name, '.') ? str_until(name, ".") : "";
}

const char *conf_key_word(const char *name)
{
    const char *dot = strchr(name, '.');
    return dot ? dot + 1 : name;
}

const char *conf_key_short(const char *name)
{
    return str_starts(str_lower(name), "wsl2.") ? conf_key_word(name) : name;
}

ConfDialect conf_dialect_of(const char *file_name)
{
    return str_eq(file_name, "wsl.conf") ? CONF_WSL_CONF : CONF_WSLCONFIG;
}
