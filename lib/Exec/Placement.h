// Questions about where an address points, for Value::ifAlways.

#ifndef CULINT_EXEC_PLACEMENT_H
#define CULINT_EXEC_PLACEMENT_H

#include "Exec/Value.h"

namespace culint {

inline Memory memoryAt(const Value &V) {
  return V.target() ? V.Target->In : Memory::Unknown;
}

/// Host code that names a device variable gets a stand-in in its own memory.
inline bool isStandIn(const Value &V) {
  return memoryAt(V) == Memory::DeviceStatic && V.Taken == Side::Host;
}

inline bool isOnDeviceOnly(const Value &V) {
  Memory In = memoryAt(V);
  return In == Memory::Device || In == Memory::DeviceHeap ||
         (In == Memory::DeviceStatic && !isStandIn(V));
}

inline bool isPageable(const Value &V) {
  return V.target() && V.Target->isPageable() && !V.Target->MayBeRegistered;
}

inline bool isPinned(const Value &V) { return memoryAt(V) == Memory::Pinned; }

} // namespace culint

#endif
