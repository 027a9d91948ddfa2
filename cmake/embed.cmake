# Compiles files into a program.

# Adds each file that the patterns match to TARGET, as bytes followed by a zero: a.ptx becomes
# `const char embedded_a_ptx[]`. With INDEX, `const char *const INDEX[]` holds each file's name
# and its bytes in turn, and ends with NULL, so that code can use files that may not be there.
function(embed_files target)
    cmake_parse_arguments(PARSE_ARGV 1 embed "" INDEX "")
    file(GLOB files CONFIGURE_DEPENDS ${embed_UNPARSED_ARGUMENTS})
    set(script "${PROJECT_SOURCE_DIR}/cmake/embed_file.cmake")
    set(declarations "")
    set(rows "")
    foreach(file IN LISTS files)
        get_filename_component(name "${file}" NAME)
        string(MAKE_C_IDENTIFIER "embedded_${name}" symbol)
        set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c")
        add_custom_command(OUTPUT "${source}"
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DSYMBOL=${symbol}" "-DOUTPUT=${source}"
                    -P "${script}"
            DEPENDS "${file}" "${script}" VERBATIM)
        target_sources(${target} PRIVATE "${source}")
        string(APPEND declarations "extern const char ${symbol}[];\n")
        string(APPEND rows "\"${name}\", ${symbol}, ")
    endforeach()
    if(embed_INDEX)
        set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${embed_INDEX}.c")
        file(GENERATE OUTPUT "${source}"
             CONTENT "${declarations}const char *const ${embed_INDEX}[] = {${rows}0};\n")
        target_sources(${target} PRIVATE "${source}")
    endif()
endfunction()
