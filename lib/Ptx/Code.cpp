#include "Ptx/Code.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace culint::ptx {

bool Instruction::hasModifier(StringRef Modifier) const {
  return llvm::is_contained(llvm::split(Opcode, '.'), Modifier);
}

StateSpace Instruction::space(unsigned Which) const {
  for (StringRef Modifier : llvm::split(Opcode, '.')) {
    StateSpace In = llvm::StringSwitch<StateSpace>(Modifier.split("::").first)
                        .Case("global", StateSpace::Global)
                        .Case("shared", StateSpace::Shared)
                        .Case("local", StateSpace::Local)
                        .Cases({"const", "param"}, StateSpace::Other)
                        .Default(StateSpace::Generic);
    if (In != StateSpace::Generic && Which-- == 0)
      return In;
  }
  return StateSpace::Generic;
}

bool Instruction::reads(const Register &R) const {
  return llvm::any_of(Arguments, [&](const Argument &A) {
    return A.IsRead && llvm::is_contained(A.Registers, R);
  });
}

bool Instruction::writes(const Register &R) const {
  return llvm::any_of(Arguments, [&](const Argument &A) {
    return A.IsWritten && llvm::is_contained(A.Registers, R);
  });
}

const Instruction *Code::find(Trait T) const {
  auto It = llvm::find_if(Instructions,
                          [&](const Instruction &I) { return I.is(T); });
  return It == Instructions.end() ? nullptr : &*It;
}

bool Code::isAll(Trait T) const {
  return llvm::all_of(Instructions,
                      [&](const Instruction &I) { return I.is(T); });
}

} // namespace culint::ptx
