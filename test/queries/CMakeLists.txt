rl_test(queries ON_GPU USES rl_test_support rl_llvm)
target_link_options(queries-test PRIVATE LINKER:--export-dynamic-symbol=rlTestTraverse)
