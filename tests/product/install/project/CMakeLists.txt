cmake_minimum_required(VERSION 3.18)
project(shapes LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(scale STATIC scale.cu)
add_executable(app app.cu)
set_target_properties(scale app PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 17 CUDA_ARCHITECTURES "70;86")
target_link_libraries(app PRIVATE scale)

add_executable(query query.cpp)
target_link_libraries(query PRIVATE CUDA::cudart)
