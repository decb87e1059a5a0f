#ifndef CULINT_REPLAY_CONCRETEMEMORY_H
#define CULINT_REPLAY_CONCRETEMEMORY_H

#include "Link/Module.h"

#include <map>

namespace culint {

struct ConcreteObject;

struct Concrete {
  enum class Kind : uint8_t {
    Poison,
    Integer,
    /// Number bytes into Target.
    Pointer,
    /// The bytes of input Key. In memory, its byte Number is the object's
    /// first.
    Input,
  };

  Kind K = Kind::Poison;
  Wide Number = 0;
  ConcreteObject *Target = nullptr;
  uint64_t Key = 0;

  static Concrete integer(std::optional<Wide> Number) {
    return Number ? Concrete{Kind::Integer, *Number} : Concrete();
  }
  static Concrete pointer(ConcreteObject &Target) {
    return {Kind::Pointer, 0, &Target};
  }
  std::optional<Wide> asInteger() const {
    return K == Kind::Integer ? std::optional(Number) : std::nullopt;
  }
};

/// A variable, an allocation or a function. Places are counted in bits.
struct ConcreteObject {
  Concrete read(int64_t At, int64_t Bits) const;
  void write(int64_t At, int64_t Bits, const Concrete &V);
  void copy(int64_t At, const ConcreteObject &From, int64_t FromBit,
            int64_t Bits);
  /// Keeps only its pointers.
  void poisonNumbers();

  Memory In = Memory::Unknown;
  std::optional<Wide> Extent;
  /// Its container may have room past its elements.
  bool HasSpareRoom = false;
  /// The function or virtual table that it is.
  Definition Code;
  /// Of a short literal.
  Name Text;
  /// Of a literal, or of the input that points to it.
  uint64_t Key = 0;

  struct Cell {
    int64_t Bits;
    Concrete Holds;
  };
  Concrete Default;
  std::map<int64_t, Cell> Cells;
};

} // namespace culint

#endif
