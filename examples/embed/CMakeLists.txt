cmake_minimum_required(VERSION 3.22)
project(Embed C)

if(NOT TARGET Weft::weft) # it exists when this is built as part of Weft
  find_package(Weft 0.1 REQUIRED)
endif()

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE Weft::weft)
