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

  # <weft/math.h> declares its functions from lists. _ZGV begins the name of a vector form.
  if(header MATCHES "/weft/math.h$")
    string(REGEX MATCHALL " X\\([a-z0-9]+\\)" entries "${text} X(sincos)")
    list(TRANSFORM entries REPLACE " X.([a-z0-9]+)." "weft_\\1;weft_\\1f")
    list(TRANSFORM entries REPLACE "^weft_log$" weft_logd)
    foreach(name IN LISTS entries ITEMS _ZGV*)
      string(APPEND public "    ${name};\n")
    endforeach()
  endif()
endforeach()

file(WRITE ${OUTPUT} "WEFT_${ABI} {\n  global:\n${public}};\n"
                     "WEFT_PRIVATE_${VERSION} {\n  global: weft_*;\n  local: *;\n};\n")
