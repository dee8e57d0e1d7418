c_compiler: [gcc]
c_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"] # Weft needs memfd_create(), of glibc 2.27
cxx_compiler: [gxx]
cxx_compiler_version: ["14"]
cuda_compiler: [cuda-nvcc]
cuda_compiler_version: ["None"]
hdf5: ["1.14"]
