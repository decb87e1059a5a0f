#include "Link/CallPath.h"

namespace culint {

bool precedes(const CallPath &A, const CallPath &B) {
  return std::ranges::lexicographical_compare(A, B, {}, &CodePoint::At,
                                              &CodePoint::At);
}

Register argumentOf(const CodePoint &Call, size_t Index) {
  const Instruction &I = Call.instruction();
  return I.hasArguments() && Index < I.Size
             ? Call.code().argumentsOf(I)[Index].Value
             : NoRegister;
}

Register rootOf(const Body &Code, Register Address) {
  while (Address != NoRegister &&
         (Code.Instructions[Address].Op == Opcode::Field ||
          Code.Instructions[Address].Op == Opcode::Element))
    Address = Code.Instructions[Address].A;
  return Address;
}

} // namespace culint
