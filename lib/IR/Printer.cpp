#include "IR/Printer.h"

#include "llvm/ADT/STLForwardCompat.h"

namespace culint {

static std::string spell(ScalarType Type) {
  constexpr StringLiteral Kinds[] = {"", "bool", "i", "u", "ptr", "f"};
  std::string Text = Kinds[llvm::to_underlying(Type.K)].str();
  return Text.size() == 1 ? Text + std::to_string(Type.Bits) : Text;
}

static std::string spell(Register R) {
  return R == NoRegister ? "?" : "%" + std::to_string(R);
}

static StringRef nameOf(const Instruction &I) {
  constexpr StringLiteral Opcodes[] = {
      "newlocal", "constant",    "parameter",    "result",      "slot",
      "text",     "global",      "function",     "vtable",      "field",
      "element",  "virtualbase", "difference",   "load",        "store",
      "copy",     "clear",       "getlocal",     "setlocal",    "",
      "convert",  "call",        "callindirect", "callvirtual", "launch",
      "asm",      "effect",      "return"};
  static_assert(std::size(Opcodes) == llvm::to_underlying(Opcode::Return) + 1);
  return I.Op == Opcode::Binary ? nameOf(I.binaryOperator())
                                : Opcodes[llvm::to_underlying(I.Op)].data();
}

static void printOperands(raw_ostream &OS, const Body &Code,
                          const Instruction &I) {
  switch (I.Op) {
  case Opcode::Constant:
    OS << ' '
       << (I.Type.isFloat() ? formatv("{0}", toDouble(I.Number, I.Type)).str()
                            : toString(I.constant()));
    return;
  case Opcode::NewLocal:
  case Opcode::GetLocal:
  case Opcode::Parameter:
    OS << " #" << I.Number;
    return;
  case Opcode::SetLocal:
    OS << " #" << I.Number << ", " << spell(I.A);
    return;
  case Opcode::Slot:
  case Opcode::Text:
    OS << ' ' << I.Number << " bytes";
    return;
  case Opcode::Field:
  case Opcode::Clear:
    OS << ' ' << spell(I.A) << ", " << I.Number;
    return;
  case Opcode::Element:
  case Opcode::Difference:
  case Opcode::Copy:
    OS << ' ' << spell(I.A) << ", " << spell(I.B) << ", " << I.Number;
    return;
  case Opcode::Binary:
  case Opcode::Store:
    OS << ' ' << spell(I.A) << ", " << spell(I.B);
    return;
  default:
    break;
  }
  if (I.A != NoRegister)
    OS << ' ' << spell(I.A);
  if (!I.hasArguments())
    return;
  OS << " (";
  llvm::interleaveComma(Code.argumentsOf(I), OS,
                        [&](const Argument &Each) { OS << spell(Each.Value); });
  OS << ')' << (I.B == NoRegister ? "" : " into " + spell(I.B));
}

void print(raw_ostream &OS, const Body &Code) {
  for (auto [Id, B] : llvm::enumerate(Code.Blocks)) {
    OS << "b" << Id << ":\n";
    for (Register R = B.Begin; R != B.End; ++R) {
      const Instruction &I = Code.Instructions[R];
      OS << "  " << spell(R) << " = " << nameOf(I);
      if (I.Type)
        OS << ' ' << spell(I.Type);
      if (I.isBitField())
        OS << " from bit " << I.FirstBit - 1;
      printOperands(OS, Code, I);
      if (I.Label) {
        OS << " '";
        OS.write_escaped(I.Label.str()) << '\'';
      }
      OS << '\n';
    }
    if (B.Next[1] != NoBlock)
      OS << formatv("  branch {0}, b{1}, b{2}\n",
                    B.MayThrow ? "nothrow" : spell(B.Condition), B.Next[0],
                    B.Next[1]);
    else if (B.Next[0] != NoBlock)
      OS << "  jump b" << B.Next[0] << '\n';
  }
}

} // namespace culint
