#include "Reproduce/Reproduce.h"

#include "Fixes/EditSet.h"
#include "Probe/Reproducer.h"
#include "Probe/Runner.h"
#include "Reproduce/DriverSource.h"
#include "Reproduce/PythonDriver.h"
#include "Reproduce/Scripts.h"
#include "Rules/Rule.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace culint {

namespace {

using Comparison = probe::Expectation::Comparison;
using Start = Method::Start;

void addHarness(probe::Sources &Into, bool NeedsTorch) {
  // Each is embedded without its extension.
  auto Add = [&](StringRef Stem, StringRef Text) {
    if (Stem != "extension" || NeedsTorch)
      Into[Stem.str() + llvm::StringSwitch<const char *>(Stem)
                            .Case("extension", ".py")
                            .Cases({"harness", "trials"}, ".cpp")
                            .Default(".h")] = Text;
  };
#define EMBEDDED_FILE(Stem, Text) Add(Stem, Text);
#include "Harness.inc"
#undef EMBEDDED_FILE
}

const Unit *findUnit(const Project &Built, WitnessRecord::UnitName Wanted) {
  auto Own = llvm::find_if(Built.Units, [&](const Unit &U) {
    return U.Source == Wanted.Source.str() && U.Object == Wanted.Object.str();
  });
  return Own == Built.Units.end() ? nullptr : &*Own;
}

/// Whether another finding that may hang a kernel is in a program with \p F's.
bool sharesProgramWithHang(const Finding &F, ArrayRef<Finding> All) {
  return F.Witness && !F.Witness->Whole.Units.empty() &&
         llvm::any_of(All, [&](const Finding &Other) {
           return mayHang(Other) && Other.Witness &&
                  llvm::any_of(Other.Witness->Whole.Units,
                               [&](WitnessRecord::UnitName Each) {
                                 return Each.Source ==
                                        F.Witness->Whole.Units.front().Source;
                               });
         });
}

/// Only letters and digits of the file's name, so that any shell and archive
/// takes it.
std::string nameOf(const Finding &F) {
  std::string File = llvm::sys::path::stem(F.Where.File.str()).str();
  std::ranges::replace_if(File, std::not_fn(llvm::isAlnum), '_');
  return formatv("{0}/{1}-{2}-{3}", F.Of->Id, File, F.Where.Line,
                 StringRef(F.Fingerprint).take_front(8));
}

probe::Expectation expect(const Finding &F, const Method &How,
                          const SourceSet &Files) {
  probe::Expectation Wanted{
      .Fingerprint = F.Fingerprint,
      .Compares = How.Tries == Method::Trial::Streams  ? Comparison::Runs
                  : How.Tries == Method::Trial::Result ? Comparison::Sides
                                                       : Comparison::None};
  std::vector<Location> Places = {F.Where};
  // The last step of a kernel's fault is its launch, which the sanitizer names
  // for any other fault of that kernel too.
  for (const Note &Each : How.ShowsAtStep && !F.Notes.empty()
                              ? ArrayRef(F.Notes).drop_back(How.IsOfKernel)
                              : ArrayRef<Note>())
    Places.push_back(Each.Where);
  for (Location Each : How.Sanitizer.empty() ? std::vector<Location>() : Places)
    if (std::optional<std::string> File =
            Each ? Files.placeOf(Each.File.str()) : std::nullopt)
      Wanted.Lines.push_back(formatv("{0}:{1}", *File, Each.Line));
  return Wanted;
}

/// Empty unless the fix is all in \p Faulty, and is one that the driver runs.
probe::Sources fixedSide(const Finding &F, const Method &How,
                         const SourceSet &Files, probe::Sources Faulty) {
  EditSet Edits;
  if (!F.AutoFix || !Edits.add(*F.AutoFix) ||
      (How.From == Start::Kernel && F.Pattern == "narrowed"))
    return {};
  for (const auto &[File, Own] : Edits.byFile()) {
    auto Text = Faulty.find(Files.placeOf(File.str()).value_or(""));
    std::optional<std::string> New =
        Text == Faulty.end()
            ? std::nullopt
            : llvm::expectedToOptional(applyEdits(Text->second, Own));
    if (!New)
      return {};
    Text->second = std::move(*New);
  }
  return Faulty;
}

std::string summarise(const Method &How, const WitnessRecord &Witness) {
  if (How.From == Start::Kernel)
    return ("launches '" + Witness.Kernel->Spelling.str() + "' by itself")
        .str();
  if (How.From == Start::Python)
    return ("calls '" + Witness.FromPython->Function.str() + "' from Python")
        .str();
  if (How.From == Start::Launcher)
    return ("calls '" + Witness.Entry->Spelling.str() + "'").str();
  return Witness.CommandLine->empty()
             ? "runs the program"
             : "runs the program with the arguments " +
                   llvm::join(*Witness.CommandLine, " ");
}

/// Plain text, so that nothing from the project is taken for markup.
std::string makeReadme(const Finding &F, const Method &How,
                       const SourceSet &Files, const Reproducer &Made) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  auto Show = [&](Location At, StringRef Message) {
    std::optional<std::string> File =
        At ? Files.placeOf(At.File.str()) : std::nullopt;
    OS << "  "
       << printable((File ? formatv("{0}:{1}: ", *File, At.Line).str() : "") +
                    Message.str())
       << '\n';
  };
  OS << "culint has found this fault:\n\n";
  Show(F.Where, (F.Message + " [" + F.Of->Id + "]").str());
  for (const Note &Each : F.Notes)
    Show(Each.Where, Each.Message);
  OS << "\nThe driver in faulty/ " << printable(Made.Summary)
     << ".\nExpected: " << How.Shows << ".\n";
  if (!Made.Sides.Fixed.empty())
    OS << "fixed/ is the same with culint's fix: "
       << printable(F.AutoFix->Title) << ".\n";
  OS << "\nIt needs a CUDA Toolkit" << (Files.NeedsTorch ? ", PyTorch" : "")
     << R"( and a GPU. It builds and runs the code in this folder.

  cd faulty
  NVCC_APPEND_FLAGS=-arch=native sh -e build.sh
  sh run.sh

For a verdict, or to try your own fix with the same inputs:

  culint-probe --reproducers ../..
  culint-probe --reproducers ../.. --project FOLDER   # where faulty/src came from
)";
  return Text;
}

} // namespace

Expected<Reproducer> makeReproducer(const Finding &F, ArrayRef<Finding> All,
                                    const Project &Built, StringRef Root) {
  Expected<Method> How = chooseMethod(F, sharesProgramWithHang(F, All));
  if (!How)
    return How.takeError();
  const WitnessRecord &Witness = *F.Witness;
  std::vector<const Unit *> Linked;
  for (WitnessRecord::UnitName Each : How->From == Start::Kernel
                                          ? ArrayRef<WitnessRecord::UnitName>()
                                          : ArrayRef(Witness.Whole.Units))
    Linked.push_back(findUnit(Built, Each));
  std::vector<const Unit *> Needed = Linked;
  const Unit *OfKernel =
      Witness.Kernel ? findUnit(Built, Witness.Kernel->In) : nullptr;
  if (How->From == Start::Kernel || How->Tries == Method::Trial::Orders)
    Needed.push_back(OfKernel);
  if (llvm::is_contained(Needed, nullptr))
    return makeError("its kernel is a library's, or in no unit of the build");
  Expected<SourceSet> Files = SourceSet::gather(Needed, Root);
  if (!Files)
    return Files.takeError();

  Reproducer Made{.Sides = {.Name = nameOf(F),
                            .Reproduces = expect(F, *How, *Files),
                            .Faulty = Files->Files},
                  .Summary = summarise(*How, Witness)};
  probe::Sources &Faulty = Made.Sides.Faulty;
  if (Error E = makeBuildScript(*How, Witness, Linked, OfKernel, *Files)
                    .moveInto(Faulty[probe::BuildScript.str()]))
    return E;
  Faulty[probe::RunScript.str()] = makeRunScript(*How, Witness);
  Faulty["driver.cpp"] = makeDriver(F, *How);
  if (How->From == Start::Python)
    Faulty["driver.py"] = makePythonDriver(F);
  addHarness(Faulty, Files->NeedsTorch || How->From == Start::Python);
  Made.Sides.Fixed = fixedSide(F, *How, *Files, Faulty);
  Made.Readme = makeReadme(F, *How, *Files, Made);
  return Made;
}

Error writeReproducer(const Reproducer &Made, StringRef Folder) {
  std::string Own = (Folder + "/" + Made.Sides.Name + "/").str();
  if (Error E = probe::writeSides(Made.Sides, Folder))
    return E;
  if (Error E = writeFile(Own + "README",
                          [&](raw_ostream &OS) { OS << Made.Readme; }))
    return E;
  return writeFile(Own + probe::ExpectationFile.str(), [&](raw_ostream &OS) {
    probe::writeExpectation(OS, *Made.Sides.Reproduces);
  });
}

} // namespace culint
