rl_test(passes LLVM USES rl_passes)
