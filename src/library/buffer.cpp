#include "library/special_memory.h"
#include "library/states.h"

namespace raylathe {
namespace {

Result<uint64_t> addressOf(const Buffer& buffer, uint64_t offset, uint64_t size) {
  if (offset > buffer.size() || size > buffer.size() - offset)
    return invalidInput("a buffer of ", buffer.size(), " bytes does not have ", size, " from offset ", offset,
                        " on");
  return buffer.address() + offset;
}

}  // namespace

Result<Buffer> Buffer::create(const Device& device, uint64_t size) {
  std::unique_ptr<rl::Memory> memory = RL_TRY(backEndOf(device).allocate(size, rl::MemoryKind::Local));
  return Buffer(std::make_shared<BufferState>(device, std::move(memory), size));
}

Result<Buffer> Buffer::createSparse(const Device& device, uint64_t size) {
  Buffer buffer = RL_TRY(create(device, size));
  makeSparse(*stateOf(buffer).memory, size);
  return buffer;
}

Result<Buffer> Buffer::createGuarded(const Device& device, uint64_t size) {
  if (backEndOf(device).discrete() || device.isChecking()) return create(device, size);
  return Buffer(std::make_shared<BufferState>(device, RL_TRY(allocateGuarded(size)), size));
}

Result<Buffer> Buffer::createFrom(const Device& device, std::span<const std::byte> bytes,
                                  const DataType& numbers) {
  return Buffer(std::make_shared<BufferState>(device, RL_TRY(upload(device, bytes)), bytes.size(), numbers));
}

uint64_t Buffer::size() const { return stateOf(*this).size; }

uint64_t Buffer::address() const { return stateOf(*this).memory->address(); }

Status Buffer::writeBytes(std::span<const std::byte> bytes, uint64_t offset) {
  uint64_t target = RL_TRY(addressOf(*this, offset, bytes.size()));
  return backEndOf(stateOf(*this).device).transfers().upload(target, bytes);
}

Status Buffer::readBytes(std::span<std::byte> bytes, uint64_t offset) const {
  uint64_t source = RL_TRY(addressOf(*this, offset, bytes.size()));
  return backEndOf(stateOf(*this).device).transfers().download(bytes, source);
}

}  // namespace raylathe
