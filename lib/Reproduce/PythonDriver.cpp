#include "Reproduce/PythonDriver.h"

#include "IR/Arithmetic.h"
#include "Reproduce/DriverSource.h"
#include "Rules/Rule.h"
#include "Support/Text.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

namespace culint {

/// JSON's strings are Python's too.
static llvm::json::Value literal(StringRef Text) { return validUtf8(Text); }

static void writeNumber(raw_ostream &OS, const WitnessRecord::Scalar &Own) {
  if (Own.Type == ScalarType::boolean())
    OS << (Own.Bits != 0 ? "True" : "False");
  else if (Own.Type.isFloat())
    OS << llvm::format("float(\"%.17g\")", toDouble(Own.Bits, Own.Type));
  else
    OS << Own.Bits;
}

static void writeTensor(raw_ostream &OS,
                        const WitnessRecord::PythonArgument &Own,
                        const WitnessRecord &Witness) {
  OS << formatv("extension.tensor([{0}], torch.{1}",
                llvm::iterator_range(Own.Sizes), Own.ElementType.str());
  if (!Own.IsExact)
    OS << ", spare_bytes=" << Witness.MinBytes + SpareBytes;
  if (Witness.Datum != 0 &&
      llvm::is_contained({"int32", "int64"}, Own.ElementType.str()))
    OS << ", integers=" << Witness.Datum;
  OS << ')';
}

std::string makePythonDriver(const Finding &F) {
  const WitnessRecord &Witness = *F.Witness;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  // Python takes an encoding from a comment in the first two lines.
  OS << "import extension\nimport torch\n\n# " << printable(F.Message) << " ["
     << F.Of->Id << "]\nextension.call(\n    extension.load("
     << literal(Witness.Whole.PythonModule.str()) << ", "
     << literal(Witness.FromPython->Function.str()) << "),\n";
  for (const WitnessRecord::PythonArgument &Each :
       Witness.FromPython->Arguments) {
    OS << "    ";
    if (Each.ElementType)
      writeTensor(OS, Each, Witness);
    else if (Each.Number)
      writeNumber(OS, *Each.Number);
    else
      OS << "None";
    OS << ",  # " << printable(Each.Spelling.str()) << '\n';
  }
  OS << ")\n";
  return Text;
}

} // namespace culint
