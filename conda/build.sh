#!/usr/bin/env bash
set -euo pipefail

# Weft chooses the architectures unless the user has. nvcc's package would have all of them built.
export CUDAARCHS=${WEFT_CUDAARCHS:-}
[[ $CUDAARCHS ]] || unset CUDAARCHS

# The compiler's own flags give the run path, and rattler-build makes it relative.
# With the system's Eigen, an example would ask for a C++ compiler.
read -ra toolchain <<<"$CMAKE_ARGS"
cmake -B build -G Ninja "${toolchain[@]}" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib \
  -DCMAKE_SKIP_RPATH=ON -DHDF5_ROOT="$PREFIX" -DWEFT_CUDA="$WEFT_CUDA" -DWEFT_TESTS=OFF \
  -DWEFT_PYTHON_PACKAGE=ON -DWEFT_PYTHON="$PYTHON" -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON
cmake --build build --parallel "$CPU_COUNT"
cmake --install build --strip
rm "$PREFIX/bin/weft" # the Python package's command does more

# Without CMake, since a whole wheel would bring a second libweft.
"$PYTHON" -m pip install --no-deps --no-build-isolation -C wheel.cmake=false -C wheel.platlib=true .
install build/python/weft/_core.abi3.so "$SP_DIR/weft"
