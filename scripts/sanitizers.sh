# What scripts/sanitize and scripts/fuzz share.

# LLVM's headers would poison memory that its uninstrumented libraries then hand out. The driver is loaded by programs
# that know nothing of sanitizers. Tests ask for too much memory on purpose.
export ASAN_OPTIONS=allow_user_poisoning=0:verify_asan_link_order=0:allocator_may_return_null=1:${ASAN_OPTIONS:-}
export UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-}
export TSAN_OPTIONS=allocator_may_return_null=1:${TSAN_OPTIONS:-}
export PATH=$PATH:/usr/lib/llvm-22/bin # for llvm-symbolizer

# Usage: build_sanitized address|thread [TARGET...]
build_sanitized() {
  cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DRAYLATHE_SANITIZE="$1"
  ninja -C "build/$1" "${@:2}"
}
