#include "frontend/opencl/clang.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include "ir/interface.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr const char* kClang = "clang-22";
constexpr const char* kHeaderName = "/built-in/opencl.h";

constexpr const char* kFeatures =
    "-cl-ext=-all,+cl_khr_fp64,+cl_khr_byte_addressable_store,+cl_khr_subgroups,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
    "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,"
    "+__opencl_c_fp64,+__opencl_c_int64,+__opencl_c_generic_address_space,+__opencl_c_subgroups,"
    "+__opencl_c_work_group_collective_functions,+__opencl_c_atomic_order_acq_rel,"
    "+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
    "+__opencl_c_program_scope_global_variables";

// With -O1 and no passes, clang emits the bodies of `inline` functions and the hints of loops.
constexpr const char* kFlags =
    "-cc1 -triple spir64 -x cl -finclude-default-header -fdeclare-opencl-builtins -nostdsysteminc "
    "-cl-kernel-arg-info -emit-llvm-bc -O1 -disable-llvm-passes -disable-lifetime-markers -relaxed-aliasing "
    "-ffp-contract=on -ftrivial-auto-var-init=zero -debug-info-kind=standalone -dwarf-version=4 "
    "-fdebug-compilation-dir=. -ferror-limit 20 -fno-ident -fno-strict-float-cast-overflow "
    "-U__IMAGE_SUPPORT__ -D__OPENCL_VERSION__=300 -D__RAYLATHE__=1 -DFP_FAST_FMA=1 -DFP_FAST_FMAF=1";

class TemporaryFolder {
 public:
  TemporaryFolder() : error_(sys::fs::createUniqueDirectory("raylathe-clang", path_)) {}
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    if (!error_) std::ignore = sys::fs::remove_directories(path_);
  }

  std::string pathOf(StringRef name) const { return (path_ + "/" + name).str(); }

  Result<std::string> write(StringRef name, StringRef text) const {
    std::error_code error = error_;
    if (!error) {
      raw_fd_ostream file(pathOf(name), error);
      if (!error) (file << text).flush();
      error = error ? error : file.error();
      file.clear_error();
    }
    if (!error) return pathOf(name);
    return makeError(ErrorKind::Internal, "cannot write a temporary file for clang: ", error.message());
  }

  std::string read(StringRef name) const {
    auto file = MemoryBuffer::getFile(pathOf(name));
    return file ? (*file)->getBuffer().str() : "";
  }

 private:
  SmallString<64> path_;
  std::error_code error_;
};

Result<std::string> findClang(const std::string& chosen) {
  ErrorOr<std::string> found = sys::findProgramByName(chosen.empty() ? kClang : chosen);
  if (found && sys::fs::can_execute(*found)) return *found;
  if (chosen.empty() && sys::fs::can_execute(RL_CLANG_PATH)) return RL_CLANG_PATH;
  return unsupported("cannot find ", chosen.empty() ? kClang : chosen,
                     ", which compiles OpenCL C; Debian's package is ", kClang);
}

Status check(const std::string& path, const BuildOptions& options) {
  if (!is_contained({"1.2", "2.0", "3.0"}, options.version))
    return invalidInput("the version of OpenCL C must be 1.2, 2.0 or 3.0, not '", options.version, "'");
  if (path.empty() || StringRef(path).contains(';'))
    return invalidInput("the name of an OpenCL source cannot be empty or contain ';'");
  if (is_contained(options.defines, "") || is_contained(options.includeFolders, ""))
    return invalidInput("a definition or an include folder is empty");
  return {};
}

// Files are remapped, so that no temporary name shows in a message, in the code or to an #include.
Result<std::vector<std::string>> prepareArguments(const TemporaryFolder& folder, StringRef text,
                                                  StringRef path, StringRef header,
                                                  const BuildOptions& options) {
  std::vector<std::string> arguments{RL_TRY(findClang(options.clang))};
  for (StringRef flag : split(kFlags, ' ')) arguments.emplace_back(flag);
  for (const std::string& define : options.defines) arguments.push_back("-D" + define);
  for (const std::string& includes : options.includeFolders) arguments.push_back("-I" + includes);
  // clang takes very long to clear a huge variable, which is refused afterwards anyway.
  arguments.push_back("-ftrivial-auto-var-init-max-size=" + std::to_string(kMaxPrivateMemory));
  std::string name = (path.starts_with("-") || path.starts_with("@") ? "./" : "") + path.str();
  std::string sourceFile = RL_TRY(folder.write("source", text));
  std::string headerFile = RL_TRY(folder.write("header", header));
  arguments.insert(arguments.end(), {kFeatures, "-cl-std=CL" + options.version, "-include", kHeaderName,
                                     "-remap-file", kHeaderName + (";" + headerFile), "-remap-file",
                                     name + ";" + sourceFile, "-o", folder.pathOf("bitcode"), name});
  return arguments;
}

}  // namespace

Result<ClangOutput> runClang(std::string_view text, const std::string& path, std::string_view header,
                             const BuildOptions& options) {
  RL_TRY(check(path, options));
  TemporaryFolder folder;
  std::vector<std::string> arguments = RL_TRY(prepareArguments(folder, text, path, header, options));
  std::string logFile = folder.pathOf("log"), failure;
  int status = sys::ExecuteAndWait(arguments[0], to_vector_of<StringRef>(arguments), std::nullopt,
                                   {StringRef(), StringRef(logFile), StringRef(logFile)}, 0, 0, &failure);
  std::string log = StringRef(folder.read("log")).rtrim().str();
  if (status == 0) return ClangOutput{folder.read("bitcode"), log};
  if (status > 0 && !log.empty()) return invalidInput(log);
  return makeError(ErrorKind::Internal, arguments[0], " failed on ", path, ": ",
                   failure.empty() ? "status " + std::to_string(status) : failure);
}

}  // namespace rl::opencl
