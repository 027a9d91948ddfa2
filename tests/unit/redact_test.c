#include "tests/unit/test.h"

#include "shared/report/redact.h"

TEST(personal_text_gets_stand_ins_and_the_rest_stays)
{
    static const char *const rows[][2] = {
        {"C:\\Users\\Zoë 王 & Co\\x;/mnt/c/users/zoë 王 & co/y",
         "C:\\Users\\user1\\x;/mnt/c/users/user1/y"},
        {"/home/li/lib/li_env/libli.so", "/home/user1/lib/user1_env/libli.so"},
        {"/home/ubuntu/cuda on Ubuntu", "/home/user1/cuda on Ubuntu"},
        {"/home/12/cuda-12.6", "/home/user1/cuda-12.6"},
        {"C:\\Users\\alice.wslconfig", "C:\\Users\\user1.wslconfig"},
        {"/home/王伟/x 不可写：王伟。", "/home/user1/x 不可写：user1。"},
        {"\\\\NAS7\\share and \\\\wsl.localhost\\U\\x",
         "\\\\host1\\share and \\\\wsl.localhost\\U\\x"},
        {"swapFile=D:\\\\wsl\\\\swap.vhdx", "swapFile=D:\\\\wsl\\\\swap.vhdx"},
        {"https://u:p@pypi.corp:8/simple?k=1 https://pypi.org/x",
         "https://host1:8/PRIVATE https://pypi.org/x"},
        {"GPU-0a1b2c3d-0000-1111-2222-333344445555", "GPU-00000000-0000-0000-0000-000000000001"},
        {"S-1-5-21-12-34-1001 a@b.cn API_KEY=abc,x", "S-1-5-21-0 user@host API_KEY=removed,x"},
        {"6.6.87.2-microsoft-standard-WSL2 /root/x 12:00:00",
         "6.6.87.2-microsoft-standard-WSL2 /root/x 12:00:00"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Redactor redactor = {0};
        redactor_learn(&redactor, rows[i][0]);
        EXPECT_TEXT(redact_text(&redactor, rows[i][0]), rows[i][1]);
    }
}

TEST(a_config_keeps_its_encoding_and_its_lines)
{
    Redactor redactor = {0};
    EXPECT_TEXT(
        redact_config(&redactor, CONF_WSLCONFIG,
                      LITERAL("\xEF\xBB\xBF; mine\r\n[boot]\ncommand=\"login -p a#b\\\n c\""))
            .data,
        "\xEF\xBB\xBF;\r\n[boot]\ncommand=removed\\\n");
    EXPECT(bytes_eq(redact_config(&redactor, CONF_WSLCONFIG, LITERAL("\xFE\xFF\0\n\0#\0b")),
                    LITERAL("\xFE\xFF\0\n\0#")));
}
