#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/verify/verify.h"
#include "wsl/loader/cache.h"
#include "wsl/loader/elf.h"
#include "wsl/probe/dpkg.h"
#include "wsl/probe/software.h"
#include "wsl/shell/script.h"
#include "wsl/shell/words.h"

#include <math.h>

TEST(shell_words_expand_as_in_sh)
{
    static const char *const cases[][2] = {{"\"$A/lib:${B:+x$B}${A:+:$A}\"", "/a b/lib::/a b"},
                                           {"'$A'\\$A", "$A$A"},
                                           {"~/x:~/y:a~", "/home/x:/home/y:a~"},
                                           {"${B:-\"$A\"}", "/a b"},
                                           {"\"it's (so)\"", "it's (so)"},
                                           {"$(dirname \"$A\")/lib", UNCLEAR "/lib"},
                                           {"`pwd`${A%/*}", UNCLEAR UNCLEAR},
                                           {"$", "$"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(shell_expand(cases[i][0], STRLIST("A=/a b", "HOME=/home")), cases[i][1]);
}

TEST(the_line_that_adds_a_folder_in_a_file_that_is_only_read)
{
    const char *loaded = test_file("loaded.csh", "setenv PATH /csh\n");
    const char *file = test_file(
        "rc", str_format("# export PATH=/comment\r\n"
                         "R=/r; [ -d $R ] && export X=1 PATH=\"$R/lib:$PATH\" # PATH=/no\r\n"
                         "later() {\n  PATH=/function\n}\n"
                         "PATH=/once command\n"
                         "if true; then PATH=$PATH:\\\n/joined; fi\n"
                         "export PATH=/last:$PATH\n"
                         "source '%s'\n",
                         loaded));
    ScriptReading reading = {0};
    script_read(&reading, file);
    static const struct {
        const char *folder;
        int line;
    } cases[] = {{"/r/lib", 2},   {"/joined", 7}, {"/last", 9},     {"/csh", 1},
                 {"/comment", 0}, {"/no", 0},     {"/function", 0}, {"/once", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i].folder);
        EXPECT_NUMBER(assignments_origin(reading.assignments, "PATH", cases[i].folder).line,
                      cases[i].line);
    }
    EXPECT_TEXT(assignments_origin(reading.assignments, "PATH", "/csh").file, loaded);
}

TEST(a_shell_file_cannot_blow_up_or_loop)
{
    const char *file = test_file("rc", "");
    Buffer text = {0};
    buffer_add_text(&text, str_format("A=x\n. %s\nB=\"${${${(((`'\nC=\"\\\n", file));
    for (int i = 0; i < 100; i++)
        buffer_add_text(&text, "\nA=$A$A");
    os_write_file(file, buffer_bytes(&text), OS_WRITE_QUICK);
    ScriptReading reading = {0};
    script_read(&reading, file);
    EXPECT_PART(variable_in(reading.variables, "A"), UNCLEAR);
}

TEST(the_real_loader_cache_and_every_cut_of_it)
{
    Bytes bytes = bytes_of("");
    EXPECT(file_read("/etc/ld.so.cache", 1 << 24, &bytes).code == OS_OK);
    Loader loader = {.cache = loader_cache_parse(bytes), .binaries = binaries_open(NULL)};
    Library libc = loader_resolve(&loader, "libc.so.6", (OwnFolders){0});
    EXPECT(library_winner(&libc) && str_eq(elf_read(libc.files.items[0].path).soname, "libc.so.6"));
    for (size_t size = 0; size < 200; size++)
        EXPECT(!loader_cache_parse((Bytes){mem_copy(bytes.data, size), size}).is_valid);

    Buffer old = {0};
    buffer_add(&old,
               "ld.so-1.7.0\0\1\0\0\0"
               "twelve bytes"
               "pad.",
               32);
    buffer_add_bytes(&old, bytes);
    EXPECT_NUMBER(loader_cache_parse(buffer_bytes(&old)).entries.count, loader.cache.entries.count);
}

TEST(files_that_are_no_libraries)
{
    EXPECT_NUMBER(elf_read(test_file("link", "libcudnn.so.8.5.0")).state, BINARY_DAMAGED);
    EXPECT_NUMBER(elf_read("/nonexistent").state, BINARY_ABSENT);
    Bytes start = bytes_of("");
    os_read_past("/bin/sh", 100, &start);
    const char *cut = test_file("cut", "");
    os_write_file(cut, bytes_slice(start, 0, 300), OS_WRITE_QUICK);
    EXPECT_NUMBER(elf_read(cut).needed.count, 0);
}

TEST(dpkg_status)
{
    Packages packages = dpkg_parse(
        bytes_of("Package: bash\nStatus: install ok installed\nDepends: cuda\n\n"
                 "Package: nvidia-driver-470\nStatus: deinstall ok config-files\nVersion: 470\n\n"
                 "Package: cuda\nStatus: hold ok installed\nVersion: 12.6.3-1"));
    EXPECT_NUMBER(packages.count, 1);
    EXPECT_TEXT(package_find(packages, "cuda")->version, "12.6.3-1");
    StrList harmless =
        STRLIST("cuda-driver-dev-12-6", "cuda-toolkit-12-6", "cuda-keyring",
                "nvidia-container-toolkit", "libnvidia-container1", "nvidia-opencl-dev");
    FOR_EACH (const char *, name, harmless)
        EXPECT(!is_driver_package(*name));
    EXPECT(is_driver_package("cuda-12-6") && is_driver_package("libnvidia-compute-535"));
}

TEST(nvccs_option_for_the_compiler)
{
    EXPECT_TEXT(host_compiler_option("-O2 -ccbin=/a --compiler-bindir /b"), "/b");
    EXPECT_TEXT(host_compiler_option("-ccbin"), NULL);
}

TEST(the_cpus_prices_are_libms)
{
    for (int i = 0; i < 500; i++) {
        OptionTerms option = {50.0F + (float)(i % 101), 60.0F + (float)(i % 83),
                              0.25F + 0.125F * (float)(i % 37)};
        double spot = option.spot;
        double years = option.years;
        double d1 = (log(spot / option.strike) + (0.03 + 0.03125) * years) / (0.25 * sqrt(years));
        double d2 = d1 - 0.25 * sqrt(years);
        double call = spot * erfc(-d1 / sqrt(2)) / 2 -
                      option.strike * exp(-0.03 * years) * erfc(-d2 / sqrt(2)) / 2;
        EXPECT(fabs(black_scholes(option, 0.03, 0.25).call - call) < 1e-5);
    }
    /* The worked example in Hull's "Options, Futures, and Other Derivatives". */
    OptionPrices prices = black_scholes((OptionTerms){42, 40, 0.5F}, 0.1, 0.2);
    EXPECT(fabs(prices.call - 4.76) < 0.005 && fabs(prices.put - 0.81) < 0.005);
}
