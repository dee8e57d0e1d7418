# cmake -DHEADERS=<file>... -DABI=<n> -DVERSION=<x.y.z> -DOUTPUT=<file> -P WeftSymbols.cmake
#
# Writes a linker's version script. What the public HEADERS declare gets the symbol version
# WEFT_<n>. Whatever else is exported serves Weft's own libraries and program. It gets a version that
# changes with each release, so the loader refuses a mix of releases.
set(public "")
foreach(header IN LISTS HEADERS)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nWEFT_API [^(;]*\\(" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "(weft_[a-z0-9_]+)\\($" name "${declaration}")
    string(APPEND public "    ${CMAKE_MATCH_1};\n")
  endforeach()
endforeach()

file(WRITE ${OUTPUT} "WEFT_${ABI} {\n  global:\n${public}};\n"
                     "WEFT_PRIVATE_${VERSION} {\n  global: weft_*;\n  local: *;\n};\n")
