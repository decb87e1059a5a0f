#ifndef CULINT_SUPPORT_NAME_H
#define CULINT_SUPPORT_NAME_H

#include "Support/LLVM.h"

#include "llvm/ADT/StringMapEntry.h"
#include "llvm/ADT/StringSet.h"

namespace culint {

/// An interned string: one word, compared by address. Symbol keys and paths
/// repeat in every unit, and live as long as the process. Not thread-safe.
class Name {
public:
  Name() = default;
  explicit Name(StringRef Text);

  StringRef str() const { return Entry ? Entry->getKey() : StringRef(); }
  explicit operator bool() const { return Entry != nullptr; }
  bool operator==(const Name &) const = default;
  /// By text, so that no order depends on addresses.
  bool operator<(Name Other) const { return str() < Other.str(); }

private:
  using PoolEntry = llvm::StringSet<>::value_type;
  friend struct llvm::DenseMapInfo<Name>;
  explicit Name(const PoolEntry *Entry) : Entry(Entry) {}

  const PoolEntry *Entry = nullptr;
};

inline raw_ostream &operator<<(raw_ostream &OS, Name N) {
  return OS << N.str();
}

} // namespace culint

template <> struct llvm::DenseMapInfo<culint::Name> {
  using Pointer = DenseMapInfo<const culint::Name::PoolEntry *>;
  static culint::Name getEmptyKey() {
    return culint::Name(Pointer::getEmptyKey());
  }
  static culint::Name getTombstoneKey() {
    return culint::Name(Pointer::getTombstoneKey());
  }
  static unsigned getHashValue(culint::Name N) {
    return Pointer::getHashValue(N.Entry);
  }
  static bool isEqual(culint::Name A, culint::Name B) { return A == B; }
};

#endif
