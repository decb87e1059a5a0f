#include "IR/Verifier.h"

namespace culint {

/// Whether \p R has \p Type, or is not modelled.
static bool fits(const Body &Code, Register R, ScalarType Type) {
  ScalarType Own = Code.typeOf(R);
  return !Own || !Type || Own.isFloat() == Type.isFloat();
}

/// Empty if there is nothing wrong with instruction \p At.
static StringRef findFault(const Body &Code, Register At) {
  const Instruction &I = Code.Instructions[At];
  auto IsEarlier = [&](Register R) { return R == NoRegister || R < At; };
  if (!IsEarlier(I.A) || !IsEarlier(I.B))
    return "uses a register before it is set";
  if (I.Type.Bits > 64 || (I.Type.Bits == 0) == static_cast<bool>(I.Type))
    return "has a type of no valid width";
  if (I.hasArguments()) {
    if (static_cast<size_t>(I.Number) + I.Size > Code.Arguments.size())
      return "has arguments that the body lacks";
    if (!llvm::all_of(Code.argumentsOf(I), [&](const Argument &Each) {
          return IsEarlier(Each.Value);
        }))
      return "passes a register before it is set";
  }
  switch (I.Op) {
  case Opcode::NewLocal:
  case Opcode::GetLocal:
  case Opcode::SetLocal:
    return I.Number < Code.LocalCount ? ""
                                      : "names a local that the body lacks";
  case Opcode::Parameter:
    return static_cast<size_t>(I.Number) < Code.Parameters.size()
               ? ""
               : "names a parameter that the body lacks";
  case Opcode::Load:
  case Opcode::Store:
    if (I.Type.Bits > 8 * I.Size)
      return "has a type that is wider than its bytes";
    [[fallthrough]];
  case Opcode::Field:
  case Opcode::Element:
    return fits(Code, I.A, ScalarType::pointer())
               ? ""
               : "takes a float as an address";
  case Opcode::Binary:
    return fits(Code, I.A, I.Type) && fits(Code, I.B, I.Type)
               ? ""
               : "mixes floats and integers";
  case Opcode::Launch:
    return I.Size >= LaunchConfigSize ? "" : "has no configuration";
  default:
    return I.usesSymbol() && !I.Label ? "names no symbol" : "";
  }
}

Error verify(const Body &Code) {
  auto Fail = [](const Twine &Message) {
    return llvm::createStringError(Message);
  };
  Register Next = 0;
  for (auto [Id, B] : llvm::enumerate(Code.Blocks)) {
    std::string Block = "b" + std::to_string(Id);
    if (B.Begin != Next || B.End < B.Begin || B.End > Code.Instructions.size())
      return Fail(Block + " does not follow the block before it");
    Next = B.End;
    for (BlockId To : B.Next)
      if (To != NoBlock && To >= Code.Blocks.size())
        return Fail(Block + " leads to a block that the body lacks");
    if (B.Condition != NoRegister && B.Condition >= B.End)
      return Fail(Block + " tests a register before it is set");
    for (Register R = B.Begin; R != B.End; ++R)
      if (StringRef Fault = findFault(Code, R); !Fault.empty())
        return Fail("%" + Twine(R) + " " + Fault);
  }
  return Next == Code.Instructions.size()
             ? Error::success()
             : Fail("some instructions are in no block");
}

} // namespace culint
