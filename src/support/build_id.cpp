#include "support/build_id.h"

#include <link.h>

#include <algorithm>
#include <span>

#include "support/align.h"

// The linker defines this at the start of the program or library.
extern "C" const Elf64_Ehdr kElfHeader asm("__ehdr_start") __attribute__((visibility("hidden")));

namespace rl {

BuildId buildId() {
  const auto* image = reinterpret_cast<const uint8_t*>(&kElfHeader);
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(image + kElfHeader.e_phoff);
  BuildId id{};
  for (const Elf64_Phdr& segment : std::span(segments, kElfHeader.e_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const uint8_t* notes = image + segment.p_offset;
    for (size_t offset = 0; offset < segment.p_filesz;) {
      const auto* note = reinterpret_cast<const Elf64_Nhdr*>(notes + offset);
      offset = alignUp(offset + sizeof *note + note->n_namesz, segment.p_align);
      if (note->n_type == NT_GNU_BUILD_ID)
        std::copy_n(notes + offset, std::min<size_t>(note->n_descsz, id.size()), id.begin());
      offset = alignUp(offset + note->n_descsz, segment.p_align);
    }
  }
  return id;
}

}  // namespace rl
