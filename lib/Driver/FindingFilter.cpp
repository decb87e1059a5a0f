#include "Driver/FindingFilter.h"

#include "Facts/Encoding.h"
#include "Suppress/Causes.h"
#include "Suppress/Nolint.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace culint {
namespace {

/// The first fields of UnitFacts.
struct Preface {
  std::vector<Location> Nolints;
  std::vector<uint32_t> OwnUsed;

  void fields(auto &Visit) { Visit(Nolints, OwnUsed); }
};

} // namespace

Error FindingFilter::prepare(const Project &P) {
  if (Error E = Scope.prepare(P))
    return E;
  return Accepted.load(Chosen.Baseline);
}

void FindingFilter::readFacts(ArrayRef<SharedFacts> All,
                              const Relocation &Paths) {
  DenseSet<std::pair<Name, uint32_t>> Seen;
  for (const SharedFacts &Bytes : All) {
    Preface First = decode<Preface>(*Bytes, Paths).value_or(Preface());
    for (Location At : First.Nolints)
      if (Seen.insert({At.File, At.Line}).second)
        Comments.push_back(At);
    OwnUsed.insert(First.OwnUsed.begin(), First.OwnUsed.end());
  }
  llvm::sort(Comments);
}

Error FindingFilter::apply(ScopeFilter::FindingsAt KnownAt) {
  // A rule may have held back, so an unused suppression proves nothing.
  bool IsComplete = Result.Incomplete.empty();
  exclude();
  if (Result.Incomplete.empty())
    noteUnusedFunctions();
  forEachCause(Result.Findings, [&](Finding &F) {
    F.Severity = Chosen.Levels.lookup_or(F.Of, F.Severity);
  });
  setFingerprints(Result.Findings, Result.Root, Files);
  applyComments(IsComplete);
  if (Options.WritesBaseline)
    if (Error E = Accepted.renew())
      return E;
  Accepted.apply(IsComplete && !Options.WritesBaseline);
  return Scope.apply(KnownAt);
}

void FindingFilter::exclude() {
  Result.ExcludedCount = dropCauses(Result.Findings, [&](const Finding &F) {
                           return Chosen.excludes(F.Where.File.str());
                         }).size();
  size_t Lost = std::erase_if(Result.Incomplete, [&](const IncompleteUnit &U) {
    return Chosen.excludes(U.Source);
  });
  Result.UnitCount -= Lost;
  if (Lost != 0)
    Result.Notes.push_back(
        countOf(Lost, "excluded unit") +
        " could not be analysed in full; rules that need all of a program "
        "are held back where one is linked");
}

void FindingFilter::noteUnusedFunctions() {
  std::vector<std::string> Unused;
  for (auto [Entry, Own] : llvm::enumerate(Chosen.Own.All))
    if (!OwnUsed.contains(Entry))
      Unused.push_back("'" + Own.Spelling + "'");
  for (const OwnTensor &Each : Chosen.Own.Tensors)
    if (!OwnUsed.contains(Chosen.Own.numberOf(Each)))
      Result.Notes.push_back("no code uses '" + Each.Data + "' of a '" +
                             Each.Types.front() +
                             "' as the settings describe it; check the names");
  if (!Unused.empty())
    Result.Notes.push_back("no call fits what the settings say of " +
                           listOf(Unused, Unused.size()) +
                           "; check the name and the parameters");
}

void FindingFilter::applyComments(bool IsComplete) {
  Nolints Written(Files, Comments);
  for (Finding &F : std::exchange(Result.Findings, {}))
    if (std::optional<std::string> Reason = Written.suppress(F))
      Result.Suppressed.push_back({std::move(F), /*IsInSource=*/true, *Reason});
    else
      Result.Findings.push_back(std::move(F));
  for (Finding &F : Result.Findings)
    llvm::erase_if(F.Others, [&](const Finding &Other) {
      return Written.suppress(Other).has_value();
    });
  if (!Chosen.StaleNolints)
    return;
  Result.StaleLevel = *Chosen.StaleNolints;
  // A comment may be for the part of a rule that has not run.
  Result.StaleNolints = Written.findStale(
      llvm::filter_to_vector(Result.Rules, [&](const Rule *R) {
        return IsComplete &&
               (!R->HasOptInPart || Result.Limits.TriesLargeIndices);
      }));
  llvm::erase_if(Result.StaleNolints, [&](const Note &N) {
    return Chosen.excludes(N.Where.File.str());
  });
}

} // namespace culint
