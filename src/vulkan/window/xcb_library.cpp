#include "vulkan/window/xcb_library.h"

#include <dlfcn.h>

#include "vulkan/window/screen.h"

namespace rl::vulkan {
namespace {

// It stays loaded, as the driver does.
class Library {
 public:
  explicit Library(const char* name) : name_(name), handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  template <class Symbol>
  void find(Symbol*& symbol, const char* name) {
    symbol = handle_ ? reinterpret_cast<Symbol*>(dlsym(handle_, name)) : nullptr;
    hasAll_ &= symbol != nullptr;
  }

  Status status() const { return hasAll_ ? Status() : unsupported("cannot load ", name_); }

 private:
  const char* name_;
  void* handle_;
  bool hasAll_ = true;
};

Result<Xcb> load() {
  Xcb xcb;
#define RL_FIND(name) library.find(xcb.name, #name);
  Library library("libxcb.so.1");
  RL_XCB_FUNCTIONS(RL_FIND)
  RL_TRY(library.status());
  library = Library("libxcb-shm.so.0");
  RL_XCB_SHM_FUNCTIONS(RL_FIND)
#undef RL_FIND
  xcb.hasShm = bool(library.status());
  return xcb;
}

}  // namespace

const Result<Xcb>& loadXcb() {
  static const Result<Xcb> kLoaded = load();
  return kLoaded;
}

Result<xcb_connection_t*> connectionOf(Display* display) {
  Library library("libX11-xcb.so.1");
  xcb_connection_t* (*getConnection)(Display*) = nullptr;
  library.find(getConnection, "XGetXCBConnection");
  RL_TRY(library.status());
  return getConnection(display);
}

}  // namespace rl::vulkan
