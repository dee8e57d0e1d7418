cmake_minimum_required(VERSION 3.22)
project(EventList C)

if(NOT TARGET Weft::weft) # it exists when this is built as part of Weft
  find_package(Weft 0.2 REQUIRED)
endif()

weft_add_plugin(event_list SOURCES event_list.c)
