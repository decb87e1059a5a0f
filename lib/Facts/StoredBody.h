// A function's code as the facts hold it. Linking needs only its outline, so
// the instructions stay packed until something reads them.

#ifndef CULINT_FACTS_STOREDBODY_H
#define CULINT_FACTS_STOREDBODY_H

#include "IR/IR.h"
#include "Support/Relocation.h"

#include <memory>
#include <string>
#include <vector>

namespace culint {

/// An instruction that calls, launches, or names a symbol.
struct Mention {
  bool usesSymbol() const { return Instruction{.Op = Op}.usesSymbol(); }

  Opcode Op = Opcode::Call;
  Register At = 0;
  Name Label;
  Location Where;
  bool IsBound = false;

  void fields(auto &Visit) { Visit(Op, At, Label, Where, IsBound); }
};

class StoredBody {
public:
  /// What is known without unpacking.
  struct Outline {
    std::vector<Mention> Mentions;
    uint32_t InstructionCount = 0;
    bool HasBlocks = false, HasAsm = false;

    void fields(auto &Visit) {
      Visit(Mentions, InstructionCount, HasBlocks, HasAsm);
    }
  };

  StoredBody() = default;
  explicit StoredBody(Body Code);
  /// \p Packed comes of pack().
  StoredBody(Outline Known, std::string Packed,
             std::shared_ptr<const Relocation> Paths)
      : Known(std::move(Known)), Packed(std::move(Packed)),
        Paths(std::move(Paths)) {}

  const Body &operator*() const { return Whole ? *Whole : unpack(); }
  const Body *operator->() const { return &**this; }

  const Outline &outline() const { return Known; }
  ArrayRef<Mention> mentions() const { return Known.Mentions; }
  bool empty() const { return !Known.HasBlocks; }
  size_t size() const { return Known.InstructionCount; }

  std::string pack(const Relocation &To) const;

private:
  const Body &unpack() const;

  Outline Known;
  mutable std::string Packed;
  std::shared_ptr<const Relocation> Paths;
  mutable std::shared_ptr<const Body> Whole;
};

} // namespace culint

#endif
