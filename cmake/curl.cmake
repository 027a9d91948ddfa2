# libcurl for Windows: static, HTTP alone, with Schannel. Its own settings for Windows need no
# configure run, and as one file it compiles in a tenth of the time.
set(curl_source "${WSLCUDA_DEPS}/curl-8.14.1")
file(GLOB_RECURSE curl_files "${curl_source}/lib/*.c")
list(FILTER curl_files EXCLUDE REGEX "/(dllmain\\.c|vssh/.*)$")
add_library(curl STATIC ${curl_files})
set_target_properties(curl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 C_EXTENSIONS ON)
target_include_directories(curl SYSTEM PUBLIC "${curl_source}/include" PRIVATE "${curl_source}/lib")
target_compile_options(curl PRIVATE -w "${without_folder}")
set(left_out ALTSVC AWS BINDLOCAL COOKIES DIGEST_AUTH DOH FORM_API GETOPTIONS HEADERS_API HSTS IPFS
    KERBEROS_AUTH MIME NEGOTIATE_AUTH NETRC NTLM PROGRESS_METER SHUFFLE_DNS WEBSOCKETS)
list(TRANSFORM left_out PREPEND CURL_DISABLE_)
# Larger pieces mean fewer writes to the file.
target_compile_definitions(curl PUBLIC CURL_STATICLIB
    PRIVATE BUILDING_LIBCURL _UNICODE HTTP_ONLY USE_IPV6 USE_SCHANNEL USE_WINDOWS_SSPI
    CURL_MAX_WRITE_SIZE=65536 ${left_out})
