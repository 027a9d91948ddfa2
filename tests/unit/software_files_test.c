/* The readers of what toolkits and Python packages say of themselves. */
#include "tests/unit/test.h"

#include "shared/base/requirement.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/own_code.h"
#include "shared/os/files.h"
#include "shared/probe/packages.h"
#include "shared/probe/toolkit_files.h"

TEST(requirements)
{
    static const struct {
        const char *text, *meets, *misses;
    } cases[] = {{"numpy (~=1.19.2)", "1.19.5", "1.20.0"},
                 {"h5py~=3.1", "3.9", "4.0"},
                 {"protobuf (!=4.21.0,<5.0.0dev,>=3.20.3)", "4.21.12", "4.21.0"},
                 {"protobuf <5.0.0dev", "4.25", "5.0.0"},
                 {"ml_dtypes==0.2.*; python_version > '3'", "0.2.9", "0.20.0"},
                 {"torch[opt]==2.8.0+cu128", "2.8.0+cu126", "2.8.1"},
                 {"jaxlib<=0.9.2, >0.9", "0.9.2", "0.9.0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *specifier = requirement_parse(cases[i].text).specifier;
        test_context(cases[i].text);
        EXPECT(version_satisfies(cases[i].meets, specifier));
        EXPECT(!version_satisfies(cases[i].misses, specifier));
    }
    EXPECT_TEXT(requirement_parse("ML_dtypes>=1").name, "ml-dtypes");
    EXPECT_TEXT(requirement_parse("numpy @ file:///a>2").specifier, "");
}

TEST(torch_version_files)
{
    Framework torch = {0};
    torch_version_parse("__all__ = ['cuda', 'hip']\r\n__version__ = '2.8.0+cu128'\r\n"
                        "cuda: Optional[str] = '12.8'\r\nhip: Optional[str] = None\r\n",
                        &torch);
    EXPECT(torch.for_cuda == SEEN_YES && !torch.for_rocm);
    EXPECT_TEXT(str_format("%s %s", torch.version, torch.cuda), "2.8.0+cu128 12.8");
    torch_version_parse("cuda = None\nhip = \"6.2\"\n", &torch);
    EXPECT(torch.for_cuda == SEEN_NO && torch.for_rocm);
    torch = (Framework){0};
    torch_version_parse("__version__ = '2.8.0'\ncuda: Optional[str] = ", &torch);
    EXPECT_NUMBER(torch.for_cuda, SEEN_UNKNOWN);
}

TEST(tensorflow_build_information_of_each_era)
{
    static const char *const cases[][2] = {
        {"is_cuda_build = True\ncuda_version_number = '10.0'\ncudnn_version_number = '7'\n",
         "10.0 7 "},
        {"build_info = OrderedDict([('cuda_compute_capabilities', ['sm_35', 'compute_80']), "
         "('cuda_version', '11.2'), ('cudnn_version', '8'), ('is_cuda_build', True)])",
         "11.2 8 sm_35,compute_80"},
        {"build_info = OrderedDict({'cuda_compute_capabilities': ['8.6'], 'cuda_version': "
         "'12.5.1', "
         "'cudnn_version': '9', 'is_cuda_build': True})",
         "12.5 9 compute_86"},
        {"{'cuda_version': '64_112', 'cudnn_version': '64_8', 'is_cuda_build': True}", "11.2 8 "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Framework found = {0};
        tensorflow_build_info_parse(cases[i][0], &found);
        EXPECT_NUMBER(found.for_cuda, SEEN_YES);
        EXPECT_TEXT(str_format("%s %s %s", found.cuda, found.cudnn, str_join(found.targets, ",")),
                    cases[i][1]);
    }
}

TEST(site_records)
{
    const char *site = test_folder();
    StrList entries =
        STRLIST("protobuf-3.18.3-py3.9.egg-info", "torch-2.8.0+cu128.dist-info", "~orch",
                "six-1.0.dist-info", "numpy.egg-info", "numpy-.dist-info", ".dist-info");
    FOR_EACH (const char *, entry, entries)
        os_make_folder(path_join(site, *entry));
    os_write_file(path_join(site, "torch-2.8.0+cu128.dist-info/METADATA"),
                  bytes_of("License: a\n        \nRequires-Dist: six\nRequires-Dist: "
                           "numpy<2\n\nRequires-Dist: h5py\n"),
                  OS_WRITE_QUICK);
    Packages packages = {0};
    StrList leftovers = {0};
    site_read(site, (Packages){0}, &packages, &leftovers);
    EXPECT(packages.count == 2 && leftovers.count == 1);
    EXPECT_TEXT(package_find(packages, "protobuf")->version, "3.18.3");
    EXPECT_TEXT(package_find(packages, "torch")->version, "2.8.0+cu128");
    EXPECT_TEXT(str_join(package_find(packages, "torch")->requirements, " "), "numpy<2");
}

TEST(compiler_limits_of_a_header)
{
    CompilerLimits limits = compiler_limits_parse(
        "#if __GNUC__ > 4 && defined(x)\n#define y\n#endif\n"
        "#if __GNUC__ > 12\n\n#error -- unsupported GNU version!\n"
        "#if (__clang_major__ >= 30)\n#error -- unsupported HOS clang version!\n"
        "#if (__clang_major__ >= 16) || (__clang_major__ < 3)\n#error -- unsupported clang "
        "version!\n"
        "#if _MSC_VER < 1600 || _MSC_VER > 1911\n#error -- unsupported Microsoft Visual Studio "
        "version!\n");
    EXPECT(limits.newest_gcc == 12 && limits.newest_clang == 15);
    EXPECT(limits.oldest_msvc == 1600 && limits.newest_msvc == 1911);
}

TEST(library_names_follow_the_release)
{
    static const char *const cases[][3] = {{"cublas", "9.2", "libcublas.so.9.2"},
                                           {"cudart", "10.1", "libcudart.so.10.1"},
                                           {"cublas", "10.1", "libcublas.so.10"},
                                           {"cusolver", "11.0", "libcusolver.so.10"},
                                           {"cusolver", "11.1", "libcusolver.so.11"},
                                           {"cudart", "11.8", "libcudart.so.11.0"},
                                           {"cufft", "13.0", "libcufft.so.12"},
                                           {"nvJitLink", "11.8", NULL},
                                           {"cudart", "14.0", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_TEXT(cuda_soname(cases[i][0], cases[i][1]), cases[i][2]);
}
