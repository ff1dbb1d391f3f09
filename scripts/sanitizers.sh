# What scripts/sanitize and scripts/fuzz share.

# A find aborts, since its usual status of 1 would pass for a refusal. Tests ask for too much memory on purpose.
options=abort_on_error=1:allocator_may_return_null=1
# LLVM's headers would poison memory that its uninstrumented libraries then hand out.
export ASAN_OPTIONS=$options:allow_user_poisoning=0:${ASAN_OPTIONS:-}
export LSAN_OPTIONS=print_suppressions=0:suppressions=\"$PWD/scripts/lsan-suppressions.txt\":${LSAN_OPTIONS:-}
export UBSAN_OPTIONS=$options:print_stacktrace=1:${UBSAN_OPTIONS:-}
export TSAN_OPTIONS=$options:halt_on_error=1:suppressions=\"$PWD/scripts/tsan-suppressions.txt\":${TSAN_OPTIONS:-}
export PATH=$PATH:/usr/lib/llvm-22/bin # for llvm-symbolizer

# Usage: build_sanitized address|thread [TARGET...]
build_sanitized() {
  cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DRAYLATHE_SANITIZE="$1"
  ninja -C "build/$1" "${@:2}"
}
