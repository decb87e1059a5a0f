#include "Driver/Driver.h"

#include "Driver/Workers.h"
#include "Facts/Serialise.h"
#include "Frontend/Frontend.h"
#include "Rules/Check.h"

namespace culint {
namespace {

using SharedFacts = std::shared_ptr<const UnitFacts>;

std::vector<SharedFacts> gatherFacts(const Project &P,
                                     const CheckOptions &Options) {
  std::vector<SharedFacts> All(P.Units.size());
  SymbolPool Symbols;
  WorkerPool Workers(Options.Jobs, Options.UnitTimeLimit);
  size_t Finished = 0;
  for (auto [U, Into] : llvm::zip_equal(P.Units, All))
    Workers.add(
        {[&, &U = U] { return writeFacts(extractFacts(U, Options.Overlays)); },
         [&, &U = U, &Into = Into](Expected<std::string> Bytes) {
           Expected<UnitFacts> Facts =
               Bytes ? readFacts(*Bytes, Symbols) : Bytes.takeError();
           Into = std::make_shared<UnitFacts>(
               Facts ? std::move(*Facts)
                     : UnitFacts::notAnalysed(toString(Facts.takeError())));
           if (Options.OnProgress)
             Options.OnProgress(++Finished, All.size(), U.Source);
         }});
  Workers.run();
  return All;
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

} // namespace

CheckResult checkProject(const Project &P, const CheckOptions &Options) {
  std::vector<SharedFacts> All = gatherFacts(P, Options);
  CheckResult Result;
  Result.UnitCount = All.size();
  Result.Notes = P.Notes;
  Result.Findings = runRules(LinkedBuild(P, All), Options.Rules);

  for (auto [U, Facts] : llvm::zip_equal(P.Units, All)) {
    if (Facts->Analysed == Coverage::Full ||
        isExplained(*Facts, Result.Findings))
      continue;
    IncompleteUnit &Lost = Result.Incomplete.emplace_back(
        IncompleteUnit{U.Source,
                       Facts->Analysed == Coverage::InPart,
                       Facts->Problem,
                       Facts->ProblemAt,
                       {}});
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

} // namespace culint
