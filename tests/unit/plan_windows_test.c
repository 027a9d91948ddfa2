/* Plans for Windows itself. */
#include "tests/unit/planning.h"
#include "tests/unit/test.h"

#include "shared/python/pth_file.h"

#define SITE "$env:VIRTUAL_ENV\\Lib\\site-packages\\"

TEST(windows_gets_its_own_builds_and_the_folders_of_their_dlls)
{
    /* The wishes, the GPU, what the plan has, and what it must not have. */
    static const char *const cases[][4] = {
        {"torch=2.8", "8.6", "--index-url https://download.pytorch.org/whl/cu128", "$env:PATH"},
        {"tf", "8.9", "python=3.10 pip cudatoolkit=11.2 cudnn=8.1 conda", "nvidia-"},
        {"tf", "8.9", "tensorflow==2.10.1 'numpy<2'", "clash"},
        {"tf", "8.9", "WSL is the way: wslcuda up tensorflow", "clash"},
        {"tf=2.9", "8.6", "tensorflow=2.9.3", "wslcuda up"},
        {"tf=2.0", "6.1", "cudatoolkit=10.0 'cudnn>=7.4,<8'", "clash"},
        {"tf=2.15", "8.6", "wslcuda up tensorflow=2.15", "pip"},
        {"tf", "12.0", "wslcuda up tensorflow", "pip"},
        {"tf torch", "8.6", "$env:PATH = \"" SITE "torch\\lib\" + \";$env:PATH\"", "conda"},
        {"jax", "8.6", "for Windows itself. Use it in WSL, which this sets up: wslcuda up jax",
         "pip"},
        {"vllm", "8.6", "wslcuda up vllm", "pip"},
        {"flash-attn torch", "8.6", "wslcuda up flash-attn", "pip"},
        {"cudf", "8.6", "wslcuda up cudf", "pip"},
        {"onnxruntime", "8.6", SITE "nvidia\\cu13\\bin\\x86_64;" SITE "nvidia\\cudnn\\bin", "LD_"},
        {"onnxruntime torch", "8.6", SITE "torch\\lib\"", "nvidia"},
        {"faster-whisper", "8.6", SITE "nvidia\\cublas\\bin\"", "cudnn\\"},
        {"faster-whisper torch=2.15", "8.6", "nvidia-cublas-cu12", "torch\\lib"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i][0]);
        const char *plan = planned(cases[i][0], machine(TARGET_WINDOWS, "581.57", cases[i][1]));
        EXPECT_PART(plan, cases[i][2]);
        EXPECT_TEXT(str_behind(plan, cases[i][3]), NULL);
    }
}

TEST(a_path_stays_text_in_powershell)
{
    EXPECT_TEXT(command_for_powershell(STRLIST("C:\\O'Neil $x\\python.exe", "-m", "a<2")),
                "& 'C:\\O''Neil $x\\python.exe' -m 'a<2'");
    EXPECT_TEXT(str_join(settings_to_paste(TARGET_WINDOWS, STRLIST("PATH=C:\\$a", "N=1")), "\n"),
                "$env:PATH = 'C:\\$a' + \";$env:PATH\"\n$env:N = '1'");
}

TEST(a_pth_file_is_ascii_and_reads_back)
{
    StrList settings = STRLIST("PATH=C:\\Zo\u00EB \U0001F600 \"'); #\\bin", "PATH=D:\\n", "N=1");
    const char *text = pth_text(settings);
    StrList read;
    EXPECT(str_is_ascii(text));
    EXPECT_TEXT(pth_parse(text, &read), NULL);
    EXPECT_TEXT(str_join(read, "|"), str_join(settings, "|"));
    EXPECT_TEXT(
        pth_parse("#\nimport os; settings = {\"PATH\": [\"C:\\\\a\"], \"N\": \"1\"}; x", &read),
        NULL);
    EXPECT_TEXT(str_join(read, "|"), "PATH=C:\\a|N=1");
    EXPECT(pth_parse("#\nimport os; settings = {\"PATH\": [1]}", &read) != NULL);
    EXPECT(pth_parse("C:\\mine\n", &read) != NULL);
}
