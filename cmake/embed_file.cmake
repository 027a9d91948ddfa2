# Run by embed.cmake: writes the bytes of INPUT to OUTPUT as the C array SYMBOL.
# Character constants fit a signed char, and a string of this length is not portable C.
file(READ "${INPUT}" hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
file(WRITE "${OUTPUT}" "const char ${SYMBOL}[] = {${bytes}0};\n")
