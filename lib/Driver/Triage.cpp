#include "Driver/Triage.h"

#include "Build/Invocation.h"
#include "Driver/Nolint.h"
#include "Facts/Encoding.h"
#include "Support/Error.h"

#include "llvm/Support/FileSystem.h"

namespace culint {
namespace {

/// The first fields of UnitFacts.
struct Preface {
  std::vector<Location> Nolints;
  std::vector<uint32_t> OwnUsed;

  void fields(auto &Visit) { Visit(Nolints, OwnUsed); }
};

} // namespace

Error Triage::prepare(const Project &P) {
  for (const std::string &Path : Options.Only) {
    // A slip of the pen must not pass for a clean result.
    if (!llvm::sys::fs::exists(Path))
      return makeError("cannot limit the report to '" + Path +
                       "': it does not exist");
    Only.push_back(resolvePath(currentDirectory(), Path));
    if (languageOfFile(Path) && llvm::none_of(P.Units, [&](const Unit &U) {
          return U.Source == Only.back();
        }))
      Result.Notes.push_back(
          "no command of the build compiles '" + Path +
          "', so it is checked only if another file includes it; if it is new, "
          "configure the build again");
  }
  if (!Options.Since.empty())
    if (Error E = Changes::since(Result.Root, Options.Since, Result.Notes)
                      .moveInto(Changed))
      return E;
  if (Options.WritesBaseline)
    return checkWritable(Options.Baseline);
  StringRef Path =
      Options.Baseline.empty() ? Chosen.Baseline : Options.Baseline;
  if (Path.empty() || Options.IgnoresBaseline)
    return Error::success();
  return readBaseline(Path).moveInto(Accepted);
}

void Triage::look(ArrayRef<SharedFacts> All, const Relocation &Paths) {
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

Error Triage::apply() {
  // A rule may have held back, so an unused suppression proves nothing.
  bool IsComplete = Result.Incomplete.empty();
  exclude();
  if (Result.Incomplete.empty())
    noteUnusedFunctions();
  for (Finding &F : Result.Findings)
    F.Severity = Chosen.Levels.lookup_or(F.Of, F.Severity);
  setFingerprints(Result.Findings, Result.Root, Files);
  applyComments(IsComplete);
  if (Error E = applyBaseline(IsComplete))
    return E;
  return narrow();
}

void Triage::exclude() {
  Result.ExcludedCount = std::erase_if(Result.Findings, [&](const Finding &F) {
    return Chosen.excludes(F.Where.File.str());
  });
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

void Triage::noteUnusedFunctions() {
  std::vector<std::string> Unused;
  for (auto [Entry, Own] : llvm::enumerate(Chosen.Own.All))
    if (!OwnUsed.contains(Entry))
      Unused.push_back("'" + Own.Spelling + "'");
  if (!Unused.empty())
    Result.Notes.push_back("no call fits what the settings say of " +
                           listOf(Unused, Unused.size()) +
                           "; check the name and the parameters");
}

void Triage::applyComments(bool IsComplete) {
  Nolints Written(Files, Comments);
  for (Finding &F : std::exchange(Result.Findings, {}))
    if (std::optional<std::string> Reason = Written.suppress(F))
      Result.Suppressed.push_back({std::move(F), /*IsInSource=*/true, *Reason});
    else
      Result.Findings.push_back(std::move(F));
  if (!Chosen.StaleNolints)
    return;
  Result.StaleLevel = *Chosen.StaleNolints;
  Result.StaleNolints = Written.findStale(
      IsComplete ? ArrayRef(Result.Rules) : ArrayRef<const Rule *>());
  llvm::erase_if(Result.StaleNolints, [&](const Note &N) {
    return Chosen.excludes(N.Where.File.str());
  });
}

Error Triage::applyBaseline(bool IsComplete) {
  if (Accepted.empty() && !Options.WritesBaseline)
    return Error::success();
  std::vector<BaselineEntry> Found;
  for (const Finding &F : Result.Findings)
    Found.push_back(BaselineEntry::of(F, Result.Root, Files));
  if (Options.WritesBaseline) {
    if (Error E = writeBaseline(Options.Baseline, Found))
      return E;
    Result.Notes.push_back("wrote " + countOf(Found.size(), "finding") +
                           " to the baseline '" + Options.Baseline + "'");
    Accepted = Found;
  }

  std::vector<bool> IsAccepted = matchBaseline(Found, Accepted, Result.Root);
  std::vector<Finding> All = std::exchange(Result.Findings, {});
  for (auto [F, IsOld] : llvm::zip_equal(All, IsAccepted))
    if (IsOld)
      Result.Suppressed.push_back({std::move(F), /*IsInSource=*/false, {}});
    else
      Result.Findings.push_back(std::move(F));

  size_t Gone = llvm::count_if(Accepted, [&](const BaselineEntry &Entry) {
    return llvm::any_of(Result.Rules,
                        [&](const Rule *R) { return R->Id == Entry.RuleId; });
  });
  if (IsComplete && Gone != 0)
    Result.Notes.push_back(
        "the baseline has " + countOf(Gone, "finding") +
        " that this run does not; --write-baseline renews it");
  return Error::success();
}

Expected<bool> Triage::isInScope(Location Where, ArrayRef<Note> Steps) {
  SmallVector<Location> Places = {Where};
  for (const Note &Step : Steps)
    Places.push_back(Step.Where);
  for (Location Place : Places) {
    if (!Only.empty() && llvm::none_of(Only, [&](StringRef Path) {
          return isUnder(Place.File.str(), Path);
        }))
      continue;
    if (!Changed)
      return true;
    if (Expected<bool> IsNew = Changed->touch(Place, Files); !IsNew || *IsNew)
      return IsNew;
  }
  return false;
}

Error Triage::narrow() {
  Error Failure = Error::success();
  auto IsElsewhere = [&](Location Where, ArrayRef<Note> Steps) {
    bool IsIn = true;
    if (!Failure)
      Failure = isInScope(Where, Steps).moveInto(IsIn);
    return !IsIn;
  };
  Result.ElsewhereCount = std::erase_if(Result.Findings, [&](const Finding &F) {
    return IsElsewhere(F.Where, F.Notes);
  });
  llvm::erase_if(Result.Suppressed, [&](const SuppressedFinding &S) {
    return IsElsewhere(S.Found.Where, S.Found.Notes);
  });
  llvm::erase_if(Result.StaleNolints,
                 [&](const Note &N) { return IsElsewhere(N.Where, {}); });
  return Failure;
}

} // namespace culint
