#include "Driver/FindingFilter.h"

#include "Build/Invocation.h"
#include "Facts/Encoding.h"
#include "Support/Error.h"
#include "Suppress/Nolint.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"

namespace culint {
namespace {

/// The first fields of UnitFacts.
struct Preface {
  std::vector<Location> Nolints;
  std::vector<uint32_t> OwnUsed;

  void fields(auto &Visit) { Visit(Nolints, OwnUsed); }
};

/// Calls \p Visit for each cause of each of \p Findings.
void forEachCause(auto &Findings, auto Visit) {
  for (auto &F : Findings) {
    Visit(F);
    llvm::for_each(F.Others, Visit);
  }
}

/// Drops the causes for which \p Drops holds, which is asked in the order of
/// forEachCause. A finding is then shown by the first that is left. Returns
/// those that have none left.
std::vector<Finding> dropCauses(std::vector<Finding> &Findings,
                                function_ref<bool(const Finding &)> Drops) {
  std::vector<Finding> Dropped;
  for (Finding &F : std::exchange(Findings, {})) {
    bool DropsFirst = Drops(F);
    std::vector<Finding> Left;
    for (Finding &Other : std::exchange(F.Others, {}))
      if (!Drops(Other))
        Left.push_back(std::move(Other));
    if (DropsFirst && !Left.empty()) {
      F = std::move(Left.front());
      Left.erase(Left.begin());
      DropsFirst = false;
    }
    F.Others = std::move(Left);
    (DropsFirst ? Dropped : Findings).push_back(std::move(F));
  }
  llvm::stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return A.Where < B.Where;
  });
  return Dropped;
}

std::vector<Location> placesOf(const Finding &F) {
  std::vector<Location> Places = F.Route;
  Places.push_back(F.Where);
  for (const Note &Step : F.Notes)
    Places.push_back(Step.Where);
  return Places;
}

} // namespace

Error FindingFilter::prepare(const Project &P) {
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
  if (!Options.Since.empty()) {
    if (Error E = Commit::forkPoint(Result.Root, Options.Since, Result.Notes)
                      .moveInto(Base))
      return E;
    Changed.emplace(*Base);
  }
  if (Options.WritesBaseline) {
    if (uint64_t Size = 0; llvm::sys::fs::is_regular_file(Options.Baseline) &&
                           !llvm::sys::fs::file_size(Options.Baseline, Size) &&
                           Size != 0)
      if (Error E = readBaseline(Options.Baseline).moveInto(Accepted))
        OldIsUnreadable = toString(std::move(E));
    return checkWritable(Options.Baseline);
  }
  StringRef Path =
      Options.Baseline.empty() ? Chosen.Baseline : Options.Baseline;
  if (Path.empty() || Options.IgnoresBaseline)
    return Error::success();
  return readBaseline(Path).moveInto(Accepted);
}

void FindingFilter::look(ArrayRef<SharedFacts> All, const Relocation &Paths) {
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

Error FindingFilter::apply(FindingsAt KnownAt) {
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
    if (Error E = renewBaseline())
      return E;
  applyBaseline(IsComplete && !Options.WritesBaseline);
  return narrow(KnownAt);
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

std::vector<Identity> FindingFilter::identities() {
  std::vector<Identity> All;
  forEachCause(Result.Findings, [&](const Finding &F) {
    All.push_back(Identity::of(F, Result.Root, Files));
  });
  return All;
}

/// A run that has missed some code cannot tell which findings are gone.
Error FindingFilter::renewBaseline() {
  std::vector<Identity> Found = identities();
  if (Result.Incomplete.empty()) {
    Accepted = {};
  } else if (!OldIsUnreadable.empty()) {
    return makeError("not all units are analysed in full, so the baseline must "
                     "keep its entries, but " +
                     OldIsUnreadable);
  } else {
    matchPlaces(Result.Findings, Accepted.Places, Result.Root, Files);
    matchIdentities(Found, Accepted.Causes, Result.Root, Files);
    if (Accepted.size() != 0)
      Result.Notes.push_back(
          "not all units are analysed in full, so the baseline keeps " +
          countOf(Accepted.size(), "finding") + " that this run does not have");
  }
  llvm::append_range(Accepted.Causes, Found);
  llvm::stable_sort(Accepted.Causes, [](const Identity &A, const Identity &B) {
    return A.At.Path < B.At.Path;
  });
  Result.NewBaseline = formatBaseline(Accepted);
  return Error::success();
}

void FindingFilter::applyBaseline(bool IsComplete) {
  if (Accepted.size() == 0)
    return;
  bool IsOld = !Accepted.Places.empty();
  std::vector<bool> IsAccepted =
      matchPlaces(Result.Findings, Accepted.Places, Result.Root, Files);
  std::vector<Finding> All = std::exchange(Result.Findings, {}), Whole;
  for (auto [F, IsAtOldPlace] : llvm::zip_equal(All, IsAccepted))
    (IsAtOldPlace ? Whole : Result.Findings).push_back(std::move(F));
  IsAccepted =
      matchIdentities(identities(), Accepted.Causes, Result.Root, Files);
  auto Next = IsAccepted.begin();
  llvm::append_range(
      Whole, dropCauses(Result.Findings,
                        [&](const Finding &) -> bool { return *Next++; }));
  for (Finding &F : Whole)
    Result.Suppressed.push_back({std::move(F), /*IsInSource=*/false, {}});

  auto HasRun = [&](const auto &Entry) {
    return llvm::any_of(Result.Rules,
                        [&](const Rule *R) { return R->Id == Entry.RuleId; });
  };
  size_t Gone = llvm::count_if(Accepted.Causes, HasRun) +
                llvm::count_if(Accepted.Places, HasRun);
  if (IsComplete && Gone != 0)
    Result.Notes.push_back(
        "the baseline has " + countOf(Gone, "finding") +
        " that this run does not; --write-baseline renews it");
  if (IsComplete && IsOld)
    Result.Notes.emplace_back(
        "the baseline has entries of version 1, which also accept a new "
        "caller's "
        "fault at an old place; --write-baseline renews it");
}

bool FindingFilter::isInPaths(Location Where) const {
  return Only.empty() || llvm::any_of(Only, [&](StringRef Path) {
           return isUnder(Where.File.str(), Path);
         });
}

Expected<bool> FindingFilter::isTouched(ArrayRef<Location> Places) {
  for (Location Place : Places) {
    if (!isInPaths(Place))
      continue;
    if (!Changed)
      return true;
    if (Expected<bool> IsNew = Changed->touch(Place, Files); !IsNew || *IsNew)
      return IsNew;
  }
  return false;
}

Error FindingFilter::narrow(FindingsAt KnownAt) {
  if (Only.empty() && !Base)
    return Error::success();
  Error Failure = Error::success();
  auto IsElsewhere = [&](ArrayRef<Location> Places) {
    bool IsIn = true;
    if (!Failure)
      Failure = isTouched(Places).moveInto(IsIn);
    return !IsIn;
  };
  llvm::erase_if(Result.Suppressed, [&](const SuppressedFinding &S) {
    return IsElsewhere(placesOf(S.Found));
  });
  llvm::erase_if(Result.StaleNolints,
                 [&](const Note &N) { return IsElsewhere(N.Where); });

  // An edit can cause a finding far from any line that it touches.
  std::vector<bool> Drops, MayBeNew;
  forEachCause(Result.Findings, [&](const Finding &F) {
    std::vector<Location> Places = placesOf(F);
    Drops.push_back(IsElsewhere(Places));
    MayBeNew.push_back(
        Base && Drops.back() &&
        llvm::any_of(Places, std::bind_front(&FindingFilter::isInPaths, this)));
  });
  if (Failure)
    return Failure;
  if (llvm::is_contained(MayBeNew, true)) {
    Expected<std::vector<Identity>> Known = KnownAt(*Base);
    if (!Known)
      return Known.takeError();
    std::vector<bool> IsKnown =
        matchIdentities(identities(), *Known, Result.Root, Files);
    for (size_t Index = 0; Index != Drops.size(); ++Index)
      if (MayBeNew[Index])
        Drops[Index] = IsKnown[Index];
  }
  auto Next = Drops.begin();
  Result.ElsewhereCount =
      dropCauses(Result.Findings, [&](const Finding &) -> bool {
        return *Next++;
      }).size();
  return Error::success();
}

} // namespace culint
