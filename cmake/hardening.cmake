# Applies to all that is compiled here, inih and Jansson included.
add_compile_options(-fstack-protector-strong)
add_link_options(-fstack-protector-strong)

# The checked C library needs optimisation, and would hide faults from ASan. Some compilers set a
# level of their own.
if(NOT WSLCUDA_SANITIZE)
    add_compile_options("$<$<NOT:$<CONFIG:Debug>>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
endif()

if(WIN32)
    add_link_options(LINKER:--nxcompat,--dynamicbase,--high-entropy-va,--enable-reloc-section)
else()
    include(CheckPIESupported)
    check_pie_supported()
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    add_compile_options(-fstack-clash-protection)
    add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack)
endif()
