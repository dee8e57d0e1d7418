# Fails if a file includes a header from a folder that comes after its own.
#   cmake "-DLAYERS=first;second" -DROOT=folder -P CheckLayers.cmake
cmake_minimum_required(VERSION 3.22)

# Sets `layer` to the index of the folder under ROOT that a relative path begins with, or -1.
function(find_layer path)
  string(REGEX MATCH "^[^/]+" folder "${path}")
  list(FIND LAYERS "${folder}" index)
  set(layer ${index} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/*.c ${ROOT}/*.h)
foreach(file IN LISTS files)
  find_layer(${file})
  set(own ${layer})
  if(own EQUAL -1)
    message(SEND_ERROR "${file} is in none of the layers: ${LAYERS}")
    continue()
  endif()
  file(STRINGS ${ROOT}/${file} includes REGEX "^[ \t]*#[ \t]*include")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "^[^\"<]*[\"<](\\.+/)*([^\">]*).*" "\\2" included "${line}")
    find_layer("${included}")
    if(layer GREATER own)
      message(SEND_ERROR "${file} includes ${included}, whose folder comes after its own")
    endif()
  endforeach()
endforeach()
