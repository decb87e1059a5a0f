#include "Driver/Analyse.h"

#include "Driver/Digests.h"
#include "Driver/StoredFindings.h"
#include "Driver/TaskPool.h"
#include "Facts/Encoding.h"
#include "Rules/RunRules.h"
#include "Support/Files.h"

#include "llvm/Support/FormatVariadic.h"

namespace culint {
namespace {

struct StoredAnalysis {
  std::vector<StoredFinding> Findings;
  std::vector<IncompleteUnit> Incomplete;
  CoverageCount Covered;

  void fields(auto &Visit) { Visit(Findings, Incomplete, Covered); }
};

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

std::vector<IncompleteUnit>
incompleteUnits(const LinkedBuild &Build, ArrayRef<Finding> Findings,
                ArrayRef<IncompleteUnit> PastLimits) {
  std::vector<IncompleteUnit> Result;
  for (const Module &M : Build.modules()) {
    const UnitFacts &Facts = *M.Facts;
    if (M.isComplete() || isExplained(Facts, Findings))
      continue;
    IncompleteUnit &Lost =
        Result.emplace_back(IncompleteUnit{M.Build.Source,
                                           Facts.Analysed == Coverage::InPart,
                                           Facts.Problem,
                                           Facts.ProblemAt,
                                           {},
                                           Facts.ProblemDetails});
    for (Name Function : Facts.LostFunctions)
      if (Lost.InPart)
        Lost.LostFunctions.push_back(Function.str().str());
  }
  for (const IncompleteUnit &Unit : PastLimits)
    if (!llvm::is_contained(
            llvm::map_range(Result, std::mem_fn(&IncompleteUnit::Source)),
            Unit.Source))
      Result.push_back(Unit);
  llvm::sort(Result, [](const IncompleteUnit &A, const IncompleteUnit &B) {
    return std::tie(A.Source, A.Reason) < std::tie(B.Source, B.Reason);
  });
  return Result;
}

} // namespace

void linkAndAnalyse(const Project &P, ArrayRef<const Rule *> Rules,
                    std::vector<SharedFacts> All, Cache &Entries,
                    const CheckOptions &Options, CheckResult &Into) {
  // Messages have paths from the current folder.
  std::string Settings = currentDirectory();
  for (const Rule *R : Rules)
    Settings += ("/" + R->Id).str();
  Settings +=
      formatv("/{0}/{1}", Into.Limits.TriesLargeIndices, Into.Limits.MaxBytes);
  for (const auto &[Size, Max] : Into.Limits.MaxSizes)
    Settings += formatv("/{0}={1}", Size, Max);
  Digests Contents = Digests::ofContents(P, All, Entries.Paths);
  std::string Key =
      Entries.keyOf("verdict", {Settings, std::to_string(Contents.ofBuild())});
  std::optional<StoredAnalysis> Known;
  if (std::optional<std::string> Bytes = Entries.read(Key))
    Known = decode<StoredAnalysis>(*Bytes, Entries.Paths);
  if (!Known) {
    LinkedBuild Build(P, decodeAll(std::move(All), Entries.Paths));
    TaskPool Tasks(Build, Rules, Settings, Contents, Entries, Options,
                   Into.Spent);
    auto [Findings, Covered] = runRules(
        Build, Rules, std::bind_front(&TaskPool::run, &Tasks), Into.Limits);
    std::vector<IncompleteUnit> Incomplete =
        incompleteUnits(Build, Findings, Tasks.Incomplete);
    Known = {store(Rules, std::move(Findings)), std::move(Incomplete),
             std::move(Covered)};
    // With more time or memory, a task may yet succeed.
    if (!Tasks.HasFailed)
      Entries.write(Key, {}, encode(*Known, Entries.Paths));
  }
  restore(Rules, std::move(Known->Findings), Into.Findings);
  Into.Incomplete = std::move(Known->Incomplete);
  Into.Covered = std::move(Known->Covered);
}

} // namespace culint
