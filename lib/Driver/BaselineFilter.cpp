#include "Driver/BaselineFilter.h"

#include "Support/Error.h"
#include "Suppress/Causes.h"

#include "llvm/Support/FileSystem.h"

namespace culint {

Error BaselineFilter::load(StringRef OfSettings) {
  if (Options.WritesBaseline) {
    if (uint64_t Size = 0; llvm::sys::fs::is_regular_file(Options.Baseline) &&
                           !llvm::sys::fs::file_size(Options.Baseline, Size) &&
                           Size != 0)
      if (Error E = readBaseline(Options.Baseline).moveInto(Accepted))
        OldReadError = toString(std::move(E));
    return checkWritable(Options.Baseline);
  }
  StringRef Path =
      Options.Baseline.empty() ? OfSettings : StringRef(Options.Baseline);
  if (Path.empty() || Options.IgnoresBaseline)
    return Error::success();
  return readBaseline(Path).moveInto(Accepted);
}

/// A run that has missed some code cannot tell which findings are gone.
Error BaselineFilter::renew() {
  std::vector<Identity> Found =
      identitiesOf(Result.Findings, Result.Root, Files);
  if (Result.Incomplete.empty()) {
    Accepted = {};
  } else if (!OldReadError.empty()) {
    return makeError("not all units are analysed in full, so the baseline must "
                     "keep its entries, but " +
                     OldReadError);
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

void BaselineFilter::apply(bool IsComplete) {
  if (Accepted.size() == 0)
    return;
  bool IsOld = !Accepted.Places.empty();
  std::vector<bool> IsAccepted =
      matchPlaces(Result.Findings, Accepted.Places, Result.Root, Files);
  std::vector<Finding> All = std::exchange(Result.Findings, {}), Whole;
  for (auto [F, IsAtOldPlace] : llvm::zip_equal(All, IsAccepted))
    (IsAtOldPlace ? Whole : Result.Findings).push_back(std::move(F));
  IsAccepted =
      matchIdentities(identitiesOf(Result.Findings, Result.Root, Files),
                      Accepted.Causes, Result.Root, Files);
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
        "caller's fault at an old place; --write-baseline renews it");
}

} // namespace culint
