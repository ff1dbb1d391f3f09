#include "cpu/codegen/announce.h"

#include <fcntl.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FormatVariadic.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <mutex>

#include "support/file_descriptor.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// GDB's JIT interface, which has to be global. GDB looks these two names up in each library's symbol table,
// so they can stay local to ours, and no other JIT in the process meets them.
struct JitEntry {
  JitEntry *next, *previous;
  const char* object;
  uint64_t size;
};

enum class JitAction : uint32_t { None, Register, Unregister };

[[gnu::used]] struct {
  uint32_t version = 1;
  JitAction action = JitAction::None;
  JitEntry *relevant = nullptr, *first = nullptr;
} jitDescriptor asm("__jit_debug_descriptor");

void stopForDebugger() asm("__jit_debug_register_code");
[[gnu::noinline, gnu::used]] void stopForDebugger() { asm volatile("" ::: "memory"); }

std::mutex jitMutex;

class Registration {
 public:
  explicit Registration(std::string object) : object_(std::move(object)) {
    std::scoped_lock lock(jitMutex);
    entry_ = {jitDescriptor.first, nullptr, object_.data(), object_.size()};
    if (entry_.next) entry_.next->previous = &entry_;
    jitDescriptor.first = &entry_;
    tell(JitAction::Register);
  }

  Registration(const Registration&) = delete;

  ~Registration() {
    std::scoped_lock lock(jitMutex);
    if (entry_.next) entry_.next->previous = entry_.previous;
    (entry_.previous ? entry_.previous->next : jitDescriptor.first) = entry_.next;
    tell(JitAction::Unregister);
  }

 private:
  void tell(JitAction action) {
    jitDescriptor.action = action;
    jitDescriptor.relevant = &entry_;
    stopForDebugger();
  }

  std::string object_;
  JitEntry entry_{};
};

// The debugger applies the relocations of the debug sections itself.
llvm::Error placeSections(std::string& object, const std::map<std::string, uint64_t>& addresses) {
  auto file = object::ELF64LEFile::create(object);
  if (!file) return file.takeError();
  auto headers = file->sections();
  if (!headers) return headers.takeError();
  for (const object::ELF64LE::Shdr& header : *headers) {
    Expected<StringRef> name = file->getSectionName(header);
    if (!name) return name.takeError();
    if (auto found = addresses.find(name->str()); found != addresses.end())
      const_cast<object::ELF64LE::Shdr&>(header).sh_addr = found->second;
  }
  return llvm::Error::success();
}

}  // namespace

Result<std::shared_ptr<void>> announceToDebugger(std::string_view object,
                                                 const std::map<std::string, uint64_t>& sections) {
  std::string placed(object);
  if (llvm::Error error = placeSections(placed, sections))
    return makeError(ErrorKind::Internal, toString(std::move(error)));
  return std::shared_ptr<void>(std::make_shared<Registration>(std::move(placed)));
}

// Other JITs may append to the same file. Anybody can foresee its name, so it must be a file of our own.
Status announceToPerf(std::span<const CodeRange> functions, std::string name) {
  std::ranges::replace(name, '\n', ' ');
  std::string lines;
  for (auto [address, size] : functions) lines += formatv("{0:x-} {1:x-} {2}\n", address, size, name);
  const std::string path = formatv("/tmp/perf-{0}.map", getpid());
  const FileDescriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
  struct stat status{};
  if (file && fstat(file.get(), &status) == 0 && status.st_uid != geteuid())
    return invalidInput(path, " belongs to another user");
  if (!file || write(file.get(), lines.data(), lines.size()) != ssize_t(lines.size()))
    return invalidInput("cannot write ", path, ": ", std::strerror(errno));
  return {};
}

}  // namespace rl::cpu
