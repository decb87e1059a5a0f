#ifndef CULINT_IR_MEMORY_H
#define CULINT_IR_MEMORY_H

#include <cstdint>

namespace culint {

/// The memory that an address points into.
enum class Memory : uint8_t {
  Unknown,
  HostStack,
  HostHeap,
  HostStatic,
  Pinned,
  Managed,
  Device,
  /// Of `malloc` or `new` in device code.
  DeviceHeap,
  DeviceStack,
  DeviceStatic,
  Shared,
};

} // namespace culint

#endif
