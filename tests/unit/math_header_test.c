#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/probe/math_header.h"

TEST(only_a_declaration_without_a_specifier_clashes)
{
    static const char *const cases[][2] = {
        {"extern __device_builtin__ double   cospi(double x);\n", "cospi"},
        {"extern __device_builtin__ float rsqrtf(float x) ;\r\n", "rsqrt"},
        {"extern double cospi(double x) __NV_IEC_60559_FUNCS_EXCEPTION_SPECIFIER;", ""},
        {"extern double cospi(double x) noexcept (true);", ""},
        {"extern void sincospi(double x, double *s, double *c);", ""},
        {"extern double cospig(double x);\n// extern double cospi(double x);", ""},
        {"__MATH_FUNCTIONS_DECL__ float rsqrt(const float a);\nextern cospi(\n);", ""},
        {"extern double sinpi(double x);", ""},
    };
    StrList functions = STRLIST("cospi", "rsqrt");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i][0]);
        EXPECT_TEXT(str_join(math_header_clashes(cases[i][0], functions), " "), cases[i][1]);
        const char *mended = math_header_mended(cases[i][0], functions);
        EXPECT(str_eq(mended, cases[i][0]) == !*cases[i][1]);
        EXPECT_NUMBER(math_header_clashes(mended, functions).count, 0);
    }
}

TEST(a_mended_declaration_changes_only_with_the_glibc_that_has_its_function)
{
    EXPECT_TEXT(math_header_mended("a\nextern double rsqrt(double x);\nb", STRLIST("rsqrt")),
                "a\nextern double rsqrt(double x)\n#if __GLIBC_MINOR__ >= 42 /* wslcuda */\n"
                "__THROW\n#endif\n;\nb");
}

TEST(the_headers_of_glibc_count_before_its_version)
{
    const char *root = test_folder();
    EXPECT_TEXT(str_join(glibc_math_functions(root, "2.40"), " "), "");
    EXPECT_TEXT(str_join(glibc_math_functions(root, "2.43"), " "), "cospi sinpi rsqrt");
    const char *header = path_join(root, "usr/include/bits/mathcalls.h");
    folder_make_all(path_parent(header));
    os_write_file(header, bytes_of("__MATHCALL (acospi,, (x));\n__MATHCALL_VEC (sinpi,, (x));"),
                  OS_WRITE_QUICK);
    EXPECT_TEXT(str_join(glibc_math_functions(root, "2.43"), " "), "sinpi");
}
