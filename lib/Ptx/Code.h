// The instructions of one `asm` statement, and what each does to its arguments.

#ifndef CULINT_PTX_CODE_H
#define CULINT_PTX_CODE_H

#include "Support/LLVM.h"

#include <optional>
#include <vector>

namespace culint::ptx {

enum class StateSpace : uint8_t { Generic, Global, Shared, Local, Other };

/// An operand of the statement, or a name: a register, a label or a variable.
struct Register {
  std::optional<unsigned> Operand;
  StringRef Name;
  /// Tells apart the names that different scopes declare. Zero for one that
  /// the statement does not declare.
  unsigned Scope = 0;

  bool operator==(const Register &) const = default;
};

/// What stands between two commas.
struct Argument {
  /// Several for a vector, a `d|p` pair or a sum. A sink, `_`, is a name.
  SmallVector<Register, 1> Registers;
  /// Its integer, or the one added to its register. None if it is not so plain.
  std::optional<int64_t> Number = 0;
  bool IsVector = false;
  bool IsAddress = false;
  /// In parentheses, as the results and the parameters of a call are.
  bool IsList = false;

  /// What happens to the registers. Those of an address are read.
  bool IsRead = false, IsWritten = false;
  /// What happens to the memory at an address, and how much of it if known.
  bool Loads = false, Stores = false;
  StateSpace In = StateSpace::Other;
  unsigned Bytes = 0;
  /// The width that its registers must have; zero if that is not known.
  unsigned Bits = 0;
  bool MayBeWider = false;
};

struct Guard {
  Register Predicate;
  bool IsNegated = false;
};

enum Trait : uint8_t {
  /// The table has it. Nothing else is known of an instruction without this.
  Known = 1,
  /// Its results depend on its arguments alone, and it does nothing else.
  Pure = 2,
  SetsCarry = 4,
  UsesCarry = 8,
  ReadsClock = 16,
  /// It loads what another thread is expected to change.
  Polls = 32,
  /// The thread does not go on.
  Ends = 64,
  /// It runs a function, which may do anything to memory.
  Calls = 128,
};

struct Instruction {
  /// With its modifiers: `ld.global.u32`.
  StringRef Opcode;
  std::optional<Guard> If;
  SmallVector<Argument, 4> Arguments;
  uint8_t Traits = 0;
  /// For a branch, the index of the instruction after its label.
  std::optional<unsigned> Target;

  bool is(Trait T) const { return Traits & T; }
  /// What it does to memory, and whether it waits, is not known.
  bool isOpaque() const { return !is(Known) || is(Calls); }
  /// `ld`
  StringRef name() const { return Opcode.split('.').first; }
  bool hasModifier(StringRef Modifier) const;
  /// It has a memory order, and so takes part in a protocol between threads.
  bool isOrdered() const {
    return hasModifier("relaxed") || hasModifier("acquire") ||
           hasModifier("release");
  }
  /// The one that its modifiers name, or the \p Which'th of them.
  StateSpace space(unsigned Which = 0) const;
  bool reads(const Register &R) const;
  bool writes(const Register &R) const;
};

struct Code {
  std::vector<Instruction> Instructions;
  /// Each operand that the text names, anywhere and as often as it does.
  std::vector<unsigned> Mentions;

  /// The first instruction with the trait; null if there is none.
  const Instruction *find(Trait T) const;
  bool isAll(Trait T) const;
  bool mentions(unsigned Operand) const {
    return llvm::is_contained(Mentions, Operand);
  }
};

/// Never fails: what cannot be read is an instruction that is not Known. The
/// result refers to \p Text. The other parameters are those of tokenise().
Code parse(StringRef Text, ArrayRef<StringRef> Labels = {},
           bool IsBasic = false);

} // namespace culint::ptx

#endif
