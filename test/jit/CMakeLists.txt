rl_test(jit LLVM USES rl_codegen)
