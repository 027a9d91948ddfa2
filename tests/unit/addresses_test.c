#include "tests/unit/test.h"

#include "shared/recovery/addresses.h"
#include "shared/recovery/profile_values.h"

#include <string.h>

TEST(a_harmless_address_is_kept_whole)
{
    static const char *const addresses[] = {
        "https://pypi.tuna.tsinghua.edu.cn/simple",
        "https://mirrors.huaweicloud.com/repository/pypi/simple/",
        "https://download.pytorch.org/whl/nightly/cu128",
        "https://flashinfer.ai/whl/cu124/torch2.4",
        "https://pypi.nvidia.com",
        "http://nexus:8081/simple",
        "http://[::1]:3141/root/pypi/+simple/",
        "https://github.com/Dao-AILab/x/releases/download/v2.7/x-2.7%2Bcu12-py3-none-any.whl",
        "git+ssh://git@example.org/acme/private.git@0123abc",
        "git+ssh://Alice@lab7:2222/~/ML2/Net.git@0123abc#subdirectory=csrc/layer_norm",
        "git+file:///home/me/lib@0123abc#subdirectory=python",
        "https://storage.googleapis.com/jax-releases/jax_cuda_releases.html",
        "nvidia/label/cuda-12.1.0",
        "file:///srv/simple"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        EXPECT_TEXT(address_to_share(addresses[i]), addresses[i]);
}

TEST(any_other_address_is_known_by_its_host)
{
    static const char *const cases[][2] = {
        {"https://dl.cloudsmith.io/abcdEFGH9/acme/ml/python/simple/",
         "https://dl.cloudsmith.io/PRIVATE"},
        {"https://pypi.fury.io/onlyletters/acme/", "https://pypi.fury.io/PRIVATE"},
        {"https://bob:a/x@two.example/simple", "https://two.example/PRIVATE"},
        {"http://bob:p@ss'@nexus:8081/simple", "http://nexus:8081/PRIVATE"},
        {"https://conda.anaconda.org/t/token/own", "https://conda.anaconda.org/PRIVATE"},
        {"https://pypi.org/simple?key=1", "https://pypi.org/PRIVATE"},
        {"git+https://token@github.com/a/b@0123abc", "git+https://github.com/PRIVATE@0123abc"},
        {"git+https://t@github.com/a/b@01#subdirectory=c",
         "git+https://github.com/PRIVATE@01#subdirectory=c"},
        {"git+ssh://bob:word@h.example/a@01", "git+ssh://h.example/PRIVATE@01"},
        {"https://bob:1234/x@two.example/simple", "https://unknown.invalid/PRIVATE"},
        {"bob:word@two.example/simple", "https://unknown.invalid/PRIVATE"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_TEXT(address_to_share(cases[i][0]), cases[i][1]);
        EXPECT_TEXT(address_to_share(cases[i][1]), cases[i][1]);
        EXPECT(address_is_withheld(cases[i][1]) && !address_is_withheld(cases[i][0]));
    }
}

TEST(a_remote_loses_its_secret_and_nothing_else)
{
    static const char *const cases[][2] = {
        {"git@github.com:Acme/ML2.git", "git@github.com:Acme/ML2.git"},
        {"ssh://me@lab/srv/A1.git", "ssh://me@lab/srv/A1.git"},
        {"/srv/app.git", "file:///srv/app.git"},
        {"https://bob:ghp_Zq1@github.com/Acme/ML2.git", "https://github.com/Acme/ML2.git"},
        {"https://h.example/Zq1token/app.git", "https://h.example/PRIVATE"},
        {"https://bob:12/Zq@h.example/app.git", "https://unknown.invalid/PRIVATE"},
        {"bob:Zq@h.example:app.git", "https://unknown.invalid/PRIVATE"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_TEXT(remote_to_share(cases[i][0]), cases[i][1]);
        EXPECT_TEXT(remote_to_share(cases[i][1]), cases[i][1]);
    }
}

TEST(no_part_of_a_secret_is_shared_whatever_signs_it_holds)
{
    static const char *const places[] = {
        "https://bob:%@h.example/simple",    "https://%@h.example/simple",
        "https://h.example/%/simple",        "https://h.example/simple/%",
        "https://h.example/simple?k=%",      "https://h.example/simple#%",
        "git+https://bob:%@h.example/a@abc", "git+https://h.example/%/a@abc"};
    static const char signs[] = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0a";
    for (size_t i = 0; i < COUNT_OF(places); i++)
        for (size_t pair = 0; pair < strlen(signs) * strlen(signs); pair++) {
            const char *secret = str_format("Zq1%cZq2%cZq3", signs[pair / strlen(signs)],
                                            signs[pair % strlen(signs)]);
            StrList addresses = addresses_in(str_replace(places[i], "%", secret));
            test_context(addresses.items[0]);
            FOR_EACH (const char *, address, addresses) {
                const char *pin = pin_to_share(str_format("--index-url %s", *address));
                EXPECT(!str_contains(pin, "Zq") && pin_from_line(pin));
            }
        }
}
