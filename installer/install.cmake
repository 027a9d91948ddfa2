# The rules of `cmake --install`, which the packages are made from too.
include(GNUInstallDirs)
install(TARGETS wslcuda RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
set(data "${CMAKE_INSTALL_DATADIR}")

if(WSLCUDA_WINDOWS AND NOT WIN32)
    # A folder to copy to the Windows drive, where it outlives the distro. Windows needs both.
    install(PROGRAMS "${WSLCUDA_BIN}/wslcuda.exe" "$<TARGET_FILE:wslcuda>"
            DESTINATION "${data}/wslcuda/windows")
endif()

if(NOT CMAKE_CROSSCOMPILING AND NOT WSLCUDA_SANITIZE)
    add_subdirectory(installer/help help)
    set(help "${CMAKE_BINARY_DIR}/help")
    install(FILES "${help}/wslcuda.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    install(FILES "${help}/wslcuda.bash" DESTINATION "${data}/bash-completion/completions" RENAME wslcuda)
    install(FILES "${help}/wslcuda.zsh" DESTINATION "${data}/zsh/site-functions" RENAME _wslcuda)
    install(FILES "${help}/wslcuda.fish" DESTINATION "${data}/fish/vendor_completions.d")
    # Under the program's own name, PowerShell would run it in place of wslcuda.exe.
    install(FILES "${help}/wslcuda.ps1" DESTINATION "${data}/wslcuda" RENAME wslcuda-completion.ps1)
endif()

file(GLOB readmes CONFIGURE_DEPENDS README*.md)
install(FILES ${readmes} DESTINATION "${CMAKE_INSTALL_DOCDIR}")
# Without the pages for developers.
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" REGEX "/(data|development|testing)\\.md$" EXCLUDE)

# These libraries are linked in, and their licences ask to be passed on.
set(licences "${CMAKE_INSTALL_DOCDIR}/licences")
install(FILES "${inih_source}/LICENSE.txt" DESTINATION "${licences}" RENAME inih.txt)
install(FILES "${jansson_source}/../LICENSE" DESTINATION "${licences}" RENAME jansson.txt)
if(WSLCUDA_WINDOWS)
    install(FILES "${WSLCUDA_DEPS}/curl-8.14.1/COPYING" DESTINATION "${licences}" RENAME curl.txt)
    install(FILES "${WSLCUDA_DEPS}/zlib-1.3.1/LICENSE" DESTINATION "${licences}" RENAME zlib.txt)
    install(FILES "${WSLCUDA_DEPS}/bzip2-1.0.8/LICENSE" DESTINATION "${licences}" RENAME bzip2.txt)
endif()
