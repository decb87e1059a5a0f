#include "Server/PublishedFindings.h"

namespace culint::server {
namespace {

auto sameAs(const Finding &F) {
  return std::bind_front(isSameFault, std::cref(F));
}

void moveAll(std::vector<Finding> &Findings, const Shift &Change) {
  llvm::erase_if(Findings,
                 [&](const Finding &F) { return Change.deletes(F.Where); });
  for (Finding &F : Findings) {
    Change.move(F.Where);
    for (Note &Step : F.Notes)
      Change.move(Step.Where);
    if (F.AutoFix && !llvm::all_of(F.AutoFix->Edits,
                                   [&](Edit &E) { return Change.move(E); }))
      F.AutoFix.reset();
  }
}

} // namespace

bool isSameFault(const Finding &A, const Finding &B) {
  return std::tie(A.Of, A.Pattern, A.Where.File, A.Where.Line,
                  A.Where.Column) ==
         std::tie(B.Of, B.Pattern, B.Where.File, B.Where.Line, B.Where.Column);
}

void PublishedFindings::takeWhole(CheckResult Whole,
                                  ArrayRef<const Rule *> Rules) {
  auto IsReplaced = [&](const Finding &F) {
    return Rules.empty() || llvm::is_contained(Rules, F.Of);
  };
  llvm::erase_if(Shown, IsReplaced);
  llvm::copy_if(Whole.Findings, std::back_inserter(Shown), IsReplaced);
  Incomplete = std::move(Whole.Incomplete);
  if (!Rules.empty())
    return;
  HasWhole = true;
  StaleNolints = std::move(Whole.StaleNolints);
  StaleLevel = Whole.StaleLevel;
}

void PublishedFindings::takeDraft(StringRef Source, std::vector<Finding> Draft,
                                  bool IsEdited) {
  std::vector<Finding> Last = std::exchange(Drafts[Source], Draft);
  if (HasWhole && !IsEdited)
    return;
  for (const Finding &F : Last)
    if (llvm::none_of(Draft, sameAs(F)))
      llvm::erase_if(Shown, sameAs(F));
  for (Finding &F : Draft) {
    auto Before = llvm::find_if(Last, sameAs(F));
    auto OnShow = llvm::find_if(Shown, sameAs(F));
    if (OnShow == Shown.end()) {
      if (Before == Last.end())
        Shown.push_back(std::move(F));
    } else if (Before != Last.end() && Before->Message != F.Message) {
      *OnShow = std::move(F);
    }
  }
}

void PublishedFindings::move(const Shift &Change) {
  moveAll(Shown, Change);
  for (auto &Draft : Drafts)
    moveAll(Draft.second, Change);
  for (IncompleteUnit &Lost : Incomplete)
    Change.move(Lost.Where);
  llvm::erase_if(StaleNolints,
                 [&](const Note &N) { return Change.deletes(N.Where); });
  for (Note &Stale : StaleNolints)
    Change.move(Stale.Where);
}

void PublishedFindings::dropFixesOf(StringRef File) {
  for (Finding &F : Shown)
    if (F.AutoFix && llvm::any_of(F.AutoFix->Edits, [&](const Edit &E) {
          return E.File.str() == File;
        }))
      F.AutoFix.reset();
}

} // namespace culint::server
