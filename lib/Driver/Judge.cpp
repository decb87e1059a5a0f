#include "Driver/Judge.h"

#include "Facts/Encoding.h"
#include "Rules/Check.h"
#include "Support/Files.h"

namespace culint {
namespace {

struct StoredNote : Note {
  void fields(auto &Visit) { Visit(Where, Message); }
};

struct StoredFinding : Finding {
  /// Among the rules of the run.
  size_t RuleIndex = 0;
  std::vector<StoredNote> Steps;

  void fields(auto &Visit) {
    Visit(RuleIndex, Severity, Pattern, Where, Message, Steps, Help, Cause);
  }
};

struct StoredUnit : IncompleteUnit {
  void fields(auto &Visit) {
    Visit(Source, InPart, Reason, Where, LostFunctions);
  }
};

struct Verdict {
  std::vector<StoredFinding> Findings;
  std::vector<StoredUnit> Incomplete;

  void fields(auto &Visit) { Visit(Findings, Incomplete); }
};

/// All that the rules can see. Messages have paths from the current folder.
std::vector<std::string> describeRun(const Project &P,
                                     ArrayRef<const Rule *> Rules,
                                     ArrayRef<SharedFacts> All) {
  std::vector<std::string> Parts = {currentDirectory()};
  auto Add = [&](const auto &...Numbers) {
    (Parts.push_back(std::to_string(static_cast<uint64_t>(Numbers))), ...);
  };
  for (const Rule *R : Rules)
    Parts.push_back(R->Id.str());
  for (auto [U, Facts] : llvm::zip_equal(P.Units, All)) {
    llvm::append_values(Parts, U.Source, U.Object, U.CMakeTarget,
                        U.Cuda.IncludeDir);
    llvm::append_range(Parts, U.Flags);
    Add(stampOf(*Facts), U.Lang, U.Cuda.Version, U.ByNvcc, U.Relocatable,
        U.ExtensibleWholeProgram, U.DeviceDebug, U.StopsAtIntermediate,
        U.IsLoadedModule, U.StaticTemplateStubs, U.HiddenKernels);
    for (GpuArch Arch : U.Archs)
      Add(Arch.Number, Arch.Suffix);
  }
  for (const Target &T : P.Targets) {
    llvm::append_values(Parts, T.Output, T.CMakeTarget, T.Linker);
    Add(T.Kind, T.LinksDeviceCode, T.ExportsSymbols, T.UnknownObjects.size(),
        T.ForeignLibraries.size());
    for (const LinkInput &In : T.Inputs)
      Add(In.K, In.Id, In.WholeArchive);
  }
  return Parts;
}

std::vector<std::shared_ptr<const UnitFacts>>
decodeAll(std::vector<SharedFacts> All, const Relocation &Paths) {
  SymbolPool Symbols;
  std::vector<std::shared_ptr<const UnitFacts>> Result;
  for (SharedFacts &Bytes : All) {
    std::optional<UnitFacts> Facts = decode<UnitFacts>(*Bytes, Paths, &Symbols);
    Result.push_back(std::make_shared<UnitFacts>(
        Facts ? std::move(*Facts)
              : UnitFacts::notAnalysed("its worker's answer is damaged")));
    Bytes.reset();
  }
  return Result;
}

/// Whether a finding says why the host compiler, too, would refuse the unit.
bool isExplained(const UnitFacts &Facts, ArrayRef<Finding> Findings) {
  return Facts.Analysed == Coverage::InPart &&
         llvm::any_of(Facts.Syntax, [&](const CudaSyntax &Use) {
           return llvm::any_of(Findings, [&](const Finding &F) {
             return F.Where == Use.Where;
           });
         });
}

Verdict reach(const Project &P, ArrayRef<const Rule *> Rules,
              ArrayRef<std::shared_ptr<const UnitFacts>> All) {
  Verdict Result;
  std::vector<Finding> Findings = runRules(LinkedBuild(P, All), Rules);
  for (const Finding &F : Findings) {
    StoredFinding &Stored = Result.Findings.emplace_back(StoredFinding{F});
    Stored.RuleIndex = llvm::find(Rules, F.Of) - Rules.begin();
    for (const Note &Each : F.Notes)
      Stored.Steps.push_back({Each});
  }
  for (auto [U, Facts] : llvm::zip_equal(P.Units, All)) {
    if (Facts->Analysed == Coverage::Full || isExplained(*Facts, Findings))
      continue;
    StoredUnit &Lost = Result.Incomplete.emplace_back(
        StoredUnit{{U.Source,
                    Facts->Analysed == Coverage::InPart,
                    Facts->Problem,
                    Facts->ProblemAt,
                    {}}});
    for (Name Function : Facts->LostFunctions)
      if (Lost.InPart)
        Lost.LostFunctions.push_back(Function.str().str());
  }
  llvm::sort(
      Result.Incomplete, [](const IncompleteUnit &A, const IncompleteUnit &B) {
        return std::tie(A.Source, A.Reason) < std::tie(B.Source, B.Reason);
      });
  return Result;
}

} // namespace

void judge(const Project &P, ArrayRef<const Rule *> Rules,
           std::vector<SharedFacts> All, Cache &Entries, CheckResult &Into) {
  std::string Key = Entries.keyOf("verdict", describeRun(P, Rules, All));
  std::optional<Verdict> Known;
  if (std::optional<std::string> Bytes = Entries.read(Key))
    Known = decode<Verdict>(*Bytes, Entries.Paths);
  if (!Known) {
    Known = reach(P, Rules, decodeAll(std::move(All), Entries.Paths));
    Entries.write(Key, {}, encode(*Known, Entries.Paths));
  }
  for (const StoredFinding &Stored : Known->Findings) {
    Finding &F = Into.Findings.emplace_back(Stored);
    F.Of = Rules[Stored.RuleIndex];
    F.Notes.assign(Stored.Steps.begin(), Stored.Steps.end());
  }
  Into.Incomplete.assign(Known->Incomplete.begin(), Known->Incomplete.end());
}

} // namespace culint
