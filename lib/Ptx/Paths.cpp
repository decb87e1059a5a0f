#include "Ptx/Paths.h"

#include "llvm/ADT/BitVector.h"

namespace culint::ptx {
namespace {

using Test = function_ref<bool(const Instruction &)>;

/// Calls \p Visit for each instruction that the start leads to, going past
/// those for which it returns true. \p Holds may settle a guard. Returns
/// whether the end is reached.
bool walk(const Code &C, Test Visit,
          function_ref<std::optional<bool>(const Guard &)> Holds = nullptr) {
  llvm::BitVector Seen(C.Instructions.size() + 1);
  SmallVector<unsigned, 8> Pending = {0};
  while (!Pending.empty()) {
    unsigned At = Pending.pop_back_val();
    bool IsNew = !Seen[At];
    Seen.set(At);
    if (!IsNew || At == C.Instructions.size())
      continue;
    const Instruction &I = C.Instructions[At];
    std::optional<bool> Runs = true;
    if (I.If)
      Runs = Holds ? Holds(*I.If) : std::nullopt;
    if (Runs == false) {
      Pending.push_back(At + 1);
    } else if (I.is(Known) && Visit(I)) {
      if (I.Target)
        Pending.push_back(*I.Target);
      if (!Runs.has_value() || (!I.Target && !I.is(Ends)))
        Pending.push_back(At + 1);
    }
  }
  return Seen.back();
}

const Instruction *findUseBeforeSet(const Code &C, Test Uses, Test Sets) {
  // A branch may skip the write only when the use is not made either.
  const Instruction *Found = nullptr;
  walk(C, [&](const Instruction &I) {
    if (!Found && Uses(I) &&
        llvm::none_of(ArrayRef(C.Instructions.data(), &I), Sets))
      Found = &I;
    return !Sets(I);
  });
  return Found;
}

} // namespace

const Instruction *findReadBeforeWrite(const Code &C, unsigned Operand) {
  Register R{.Operand = Operand};
  return findUseBeforeSet(
      C, [&](const Instruction &I) { return I.reads(R); },
      [&](const Instruction &I) { return !I.is(Known) || I.writes(R); });
}

const Instruction *findCarryIn(const Code &C) {
  return findUseBeforeSet(
      C, [](const Instruction &I) { return I.is(UsesCarry); },
      [](const Instruction &I) { return !I.is(Known) || I.is(SetsCarry); });
}

const Instruction *findSkippedWrite(const Code &C, unsigned Operand) {
  auto Writes = [&](const Instruction &I) {
    return I.writes({.Operand = Operand});
  };
  auto First = llvm::find_if(C.Instructions, Writes);
  if (First == C.Instructions.end() || !C.isAll(Known))
    return nullptr;
  // One predicate must decide it, since two may be each other's opposite.
  for (const Instruction &Guarded : C.Instructions) {
    if (!Guarded.If || (!Guarded.Target && !Writes(Guarded)))
      continue;
    const Register &Predicate = Guarded.If->Predicate;
    if (llvm::count_if(C.Instructions, [&](const Instruction &I) {
          return I.writes(Predicate);
        }) > 1)
      continue;
    for (bool Value : {false, true}) {
      bool MayWrite = false;
      bool Finishes = walk(
          C,
          [&](const Instruction &I) {
            MayWrite |= Writes(I);
            return true;
          },
          [&](const Guard &G) {
            return G.Predicate == Predicate
                       ? std::optional(Value != G.IsNegated)
                       : std::nullopt;
          });
      if (Finishes && !MayWrite)
        return &*First;
    }
  }
  return nullptr;
}

} // namespace culint::ptx
