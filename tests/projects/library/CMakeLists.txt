cmake_minimum_required(VERSION 3.16)
project(vector C)
find_package(OpenMP REQUIRED)

add_library(vector STATIC vector.c scale.c unused.c)
target_link_libraries(vector PUBLIC OpenMP::OpenMP_C)

add_executable(program main.c)
target_link_libraries(program PRIVATE vector)
