rl_layer(support FUZZED USES Threads::Threads)
# All layers share a few types with the public library.
target_include_directories(rl_support PUBLIC ${PROJECT_SOURCE_DIR}/include)
# The build ID stamps cached code and serialised data.
target_link_options(rl_support INTERFACE LINKER:--build-id=sha1)
