#include "Reproduce/DriverSource.h"

#include "Reproduce/Scripts.h"
#include "Rules/Rule.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"

#include <cmath>
#include <set>

namespace culint {

namespace {

using Argument = WitnessRecord::Argument;
using Scalar = WitnessRecord::Scalar;
using Start = Method::Start;
using Trial = Method::Trial;

/// A backslash, or its trigraph, would take the next line into the comment.
std::string comment(StringRef Text) {
  std::string Own = printable(Text);
  return "// " + StringRef(Own).rtrim("\\?/ ").str();
}

std::string literal(StringRef Text) {
  std::string Own = "\"";
  llvm::raw_string_ostream(Own).write_escaped(Text);
  return Own + "\"";
}

std::string typeOf(const Scalar &Own) {
  ScalarType Type = Own.Type;
  if (Type.isPointer())
    return "char *";
  if (Type.isFloat() && (Type.Bits == 32 || Type.Bits == 64))
    return Type.Bits == 32 ? "float" : "double";
  return formatv("std::{0}int{1}_t", Type.isSigned() ? "" : "u",
                 std::clamp<unsigned>(Type.Bits, 8, 64));
}

class DriverWriter {
public:
  DriverWriter(const Finding &F, const Method &How)
      : F(F), Witness(*F.Witness), How(How), OS(Text) {}

  std::string write() && {
    OS << comment((F.Message + " [" + F.Of->Id + "]").str())
       << "\n\n#include \"reproduce.h\"\n\n";
    writePlan();
    if (How.From == Start::Program)
      OS << "\n// The project's own main runs, with the arguments in run.sh.\n";
    else if (How.From == Start::Python)
      OS << "\n// driver.py makes the call.\n";
    else if (How.From == Start::Launcher)
      writeLauncher(*Witness.Entry);
    else
      writeKernel(*Witness.Kernel);
    return std::move(Text);
  }

private:
  void writePlan() {
    constexpr StringLiteral Names[] = {"None",        "Orders", "LargerGrid",
                                       "StaleShared", "Result", "InOrder"};
    int64_t Detail = How.Tries == Trial::LargerGrid ? Witness.Axis
                     : Witness.RacingArgument ? int64_t{*Witness.RacingArgument}
                                              : -1;
    auto Plan = [&](StringRef Name) {
      OS << formatv("const repro::Plan repro::ThePlan = {{repro::Trial::{0}, "
                    "{1}, {2}, {3}};\n",
                    Name,
                    literal(How.IsOfKernel || How.Tries != Trial::None
                                ? plainKernelName(Witness)
                                : ""),
                    Detail, How.IsOfBlock);
    };
    if (How.Tries == Trial::Streams) {
      OS << "#ifdef DELAYED\n";
      Plan("Delayed");
      OS << "#else\n";
    }
    Plan(Names[llvm::to_underlying(How.Tries)]);
    if (How.Tries == Trial::Streams)
      OS << "#endif\n";
  }

  void beginMain() {
    OS << (How.NeedsVariedData ? "\nint main(int Count, char **) {\n"
                                 "  repro::chooseData(Count);\n"
                               : "\nint main() {\n");
  }

  void writeBuffers(ArrayRef<Argument> Arguments) {
    std::set<uint32_t> Written;
    for (const Argument &Each : Arguments)
      for (const Scalar &Part : Each.Parts)
        if (Part.Into && Written.insert(*Part.Into).second)
          writeBuffer(*Part.Into, Each.Spelling);
  }

  void writeBuffer(uint32_t Index, Name Spelling) {
    const auto &[Known, ReadAs] = Witness.Buffers[Index];
    // An overflow's witness keeps all other sizes at 1, and an overrun of those
    // buffers would come first.
    int64_t Bytes =
        Known && Witness.MinBytes == 0
            ? *Known
            : std::max(Known.value_or(0), Witness.MinBytes + SpareBytes);
    // Integers may be indices, so they are zero unless the witness needs more.
    std::string Values =
        ReadAs.isFloat() && ReadAs.Bits >= 32 ? "1, 2, 3, 4, 5, 6, 7"
        : Witness.Datum != 0 && !ReadAs.isPointer() && ReadAs.Bits >= 32
            ? std::to_string(Witness.Datum)
            : "";
    OS << formatv("  char *Buffer{0} = ", Index + 1);
    if (Values.empty())
      OS << formatv("repro::integers<{0}>({1});",
                    ReadAs.Bits >= 32 && !ReadAs.isPointer()
                        ? typeOf({.Type = ReadAs})
                        : "char",
                    Bytes);
    else
      OS << formatv("repro::filled<{0}>({1}, {{{2}});",
                    typeOf({.Type = ReadAs}), Bytes, Values);
    OS << ' '
       << comment((Spelling.str() +
                   (Known ? "" : ", of a size that the code does not show"))
                      .str())
       << '\n';
  }

  static std::string valueOf(const Scalar &Own) {
    std::string Type = typeOf(Own);
    if (Own.Into)
      return formatv("Buffer{0}{1}", *Own.Into + 1,
                     Own.Bits == 0 ? "" : " + " + std::to_string(Own.Bits));
    if (Own.Type.isPointer())
      return "static_cast<char *>(nullptr)";
    if (Type != "float" && Type != "double")
      return formatv("{0}({1})", Type, Own.Bits);
    double Number = Type == "float"
                        ? llvm::bit_cast<float>(static_cast<uint32_t>(Own.Bits))
                        : llvm::bit_cast<double>(Own.Bits);
    if (!std::isfinite(Number))
      return formatv("repro::fromBits<{0}>(std::int64_t({1}))", Type, Own.Bits);
    std::string Digits;
    llvm::raw_string_ostream(Digits)
        << llvm::format(Type == "float" ? "%.9g" : "%.17g", Number);
    return Type + "(" + Digits + ")";
  }

  void writeArguments(ArrayRef<Argument> Arguments) {
    for (const Argument &Each : Arguments) {
      OS << "      ";
      if (Each.ObjectBytes == 0) {
        OS << valueOf(Each.Parts.front());
      } else {
        OS << formatv("repro::Argument::object({0})", Each.ObjectBytes);
        for (const Scalar &Part : Each.Parts)
          OS << formatv("\n          .with({0}, {1})", Part.At, valueOf(Part));
      }
      OS << (&Each == &Arguments.back() ? " " : ", ")
         << comment(Each.Spelling.str()) << '\n';
    }
  }

  void writeLauncher(const WitnessRecord::Invocation &Entry) {
    auto Types = llvm::map_range(*Entry.Arguments, [](const Argument &Each) {
      return typeOf(Each.Parts.front());
    });
    OS << '\n'
       << comment(Entry.Spelling.str())
       << formatv("\nextern \"C\" void entry({0}) asm({1});\n",
                  llvm::join(Types, ", "), literal(Entry.Key.str()));
    beginMain();
    writeBuffers(*Entry.Arguments);
    OS << "  entry(\n";
    writeArguments(*Entry.Arguments);
    OS << "  );\n  cudaDeviceSynchronize();\n}\n";
  }

  void writeKernel(const WitnessRecord::Invocation &Kernel) {
    ArrayRef<int64_t> Shape = Witness.Shape;
    beginMain();
    writeBuffers(*Kernel.Arguments);
    OS << "  " << comment(Kernel.Spelling.str())
       << formatv("\n  repro::launch({0}, dim3({1}), dim3({2}), {3}, {{\n",
                  literal(Kernel.Key.str()),
                  llvm::iterator_range(Shape.take_front(3)),
                  llvm::iterator_range(Shape.slice(3, 3)),
                  Shape[6] == WitnessRecord::UnknownSharedBytes
                      ? "repro::AllShared"
                      : std::to_string(Shape[6]));
    writeArguments(*Kernel.Arguments);
    OS << "  });\n}\n";
  }

  const Finding &F;
  const WitnessRecord &Witness;
  const Method &How;
  std::string Text;
  llvm::raw_string_ostream OS;
};

} // namespace

std::string makeDriver(const Finding &F, const Method &How) {
  return DriverWriter(F, How).write();
}

} // namespace culint
