#ifndef CULINT_IR_PROVENANCE_H
#define CULINT_IR_PROVENANCE_H

#include <cstdint>

namespace culint {

/// Which of the program's constants a number is made from. It tells a count
/// that is used twice from two constants that merely are equal.
class Provenance {
public:
  Provenance() = default;
  /// Of one number in the source, which \p Hash stands for.
  static Provenance literal(uint64_t Hash) { return {Kind::Literal, Hash}; }
  /// Of a variable, an enumerator or a macro whose value is written out.
  static Provenance named(uint64_t Hash, bool SaysBytes) {
    return {SaysBytes ? Kind::NamedAsBytes : Kind::Named, Hash};
  }

  explicit operator bool() const { return Bits != 0; }
  bool operator==(const Provenance &) const = default;
  bool isNamed() const { return kind() >= Kind::Named; }
  /// As in `kHeaderBytes`.
  bool isNamedAsBytes() const { return kind() == Kind::NamedAsBytes; }

  /// Of any operation on both. Beside a name, a literal does not count.
  Provenance operator+(Provenance Other) const {
    if (isNamed() != Other.isNamed() || !*this || !Other)
      return kind() > Other.kind() ? *this : Other;
    return {kind() > Other.kind() ? kind() : Other.kind(),
            uint64_t{Bits >> KindBits} + (Other.Bits >> KindBits)};
  }

  void fields(auto &Visit) { Visit(Bits); }

private:
  enum class Kind : uint8_t { None, Literal, Named, NamedAsBytes };
  static constexpr unsigned KindBits = 2;

  Provenance(Kind K, uint64_t Hash)
      : Bits(Hash << KindBits | static_cast<uint32_t>(K)) {}
  Kind kind() const { return static_cast<Kind>(Bits % (1 << KindBits)); }

  uint32_t Bits = 0;
};

} // namespace culint

#endif
