#include "bvh/copy.h"

#include <cstring>

#include "bvh/structure.h"

namespace rl::bvh {

Status checkSerialHeader(const SerialHeader& serial, const Version& version) {
  if (serial.version != version)
    return invalidInput("a serialised acceleration structure comes from another driver or version");
  if (serial.referenceCount > UINT32_MAX ||
      serial.restoredSize <
          sizeof(abi::StructureHeader) + serial.referenceCount * sizeof(abi::InstanceRecord) ||
      serial.serialisedSize != referenceOffset(serial.referenceCount) + serial.restoredSize)
    return damagedHeader();
  return {};
}

Error damagedHeader() { return invalidInput("a serialised acceleration structure has a damaged header"); }

size_t currentSize(const std::byte* structure) { return headerOf(structure).size; }

Status copy(const std::byte* source, std::span<std::byte> destination) {
  RL_TRY(checkStorage(destination, currentSize(source)));
  if (source != destination.data()) std::memmove(destination.data(), source, currentSize(source));
  return {};
}

bool isCompatible(const void* data, const Version& version) {
  return loadUnaligned<Version>(data) == version;
}

size_t referenceCount(const std::byte* structure) {
  const abi::StructureHeader& header = headerOf(structure);
  return header.leafKind == abi::kChildInstance ? header.primitiveCount : 0;
}

size_t serialisedSize(const std::byte* structure) {
  return referenceOffset(referenceCount(structure)) + currentSize(structure);
}

void serialise(const std::byte* structure, const Version& version, std::byte* data) {
  SerialHeader serial{version, serialisedSize(structure), currentSize(structure), referenceCount(structure)};
  std::memcpy(data, &serial, sizeof serial);
  const auto* records = reinterpret_cast<const abi::InstanceRecord*>(bodyOf(structure));
  for (size_t i = 0; i < serial.referenceCount; ++i)
    std::memcpy(data + referenceOffset(i), &records[i].bottom, sizeof(uint64_t));
  std::memcpy(data + referenceOffset(serial.referenceCount), structure, serial.restoredSize);
}

Status deserialise(const std::byte* data, const Version& version, std::span<std::byte> destination,
                   const ReferenceResolver& resolve) {
  auto serial = loadUnaligned<SerialHeader>(data);
  RL_TRY(checkSerialHeader(serial, version));
  RL_TRY(checkStorage(destination, serial.restoredSize));
  auto header = loadUnaligned<abi::StructureHeader>(data + referenceOffset(serial.referenceCount));
  if (header.size != serial.restoredSize ||
      referenceCount(reinterpret_cast<const std::byte*>(&header)) != serial.referenceCount)
    return damagedHeader();
  std::memcpy(destination.data(), data + referenceOffset(serial.referenceCount), serial.restoredSize);
  auto* records = reinterpret_cast<abi::InstanceRecord*>(bodyOf(destination.data()));
  for (size_t i = 0; i < serial.referenceCount; ++i) {
    records[i].bottom = resolveReference(resolve, loadUnaligned<uint64_t>(data + referenceOffset(i)));
    if (!records[i].bottom) records[i].mask = 0;
  }
  return {};
}

}  // namespace rl::bvh
