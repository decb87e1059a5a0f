#include "Report/FixPreview.h"

#include "Support/Text.h"

namespace culint {

/// \p Edits are in order of place, and each shares a line with the next.
static std::optional<ChangedLines> previewEdits(ArrayRef<Edit> Edits,
                                                ArrayRef<std::string> Lines) {
  uint32_t First = Edits.front().Begin.Line, Last = Edits.back().End.Line;
  // An edit may end at the start of the line after the file's last.
  if (First == 0 || Last > Lines.size() + 1)
    return std::nullopt;
  std::string Before;
  std::vector<size_t> Starts;
  for (uint32_t Line = First; Line <= Last; ++Line) {
    Starts.push_back(Before.size());
    if (Line <= Lines.size())
      Before += Lines[Line - 1] + "\n";
  }
  auto OffsetOf = [&](Position At) {
    return Starts[At.Line - First] + At.Column - 1;
  };
  std::string After = Before;
  for (const Edit &E : llvm::reverse(Edits)) {
    if (OffsetOf(E.End) > Before.size())
      return std::nullopt;
    After.replace(OffsetOf(E.Begin), OffsetOf(E.End) - OffsetOf(E.Begin),
                  E.Text);
  }

  std::vector<StringRef> Old = splitLines(Before), New = splitLines(After);
  while (!Old.empty() && !New.empty() && Old.back() == New.back()) {
    Old.pop_back();
    New.pop_back();
  }
  auto [Removed, Added] = std::ranges::mismatch(Old, New);
  return ChangedLines{Edits.front().File,
                      First + static_cast<uint32_t>(Removed - Old.begin()),
                      {Removed, Old.end()},
                      {Added, New.end()}};
}

std::vector<ChangedLines> previewFix(const Fix &AutoFix, SourceLines &Sources) {
  std::vector<Edit> Edits = AutoFix.Edits;
  llvm::stable_sort(Edits, [](const Edit &A, const Edit &B) {
    return std::tie(A.File, A.Begin, A.End) < std::tie(B.File, B.Begin, B.End);
  });
  std::vector<ChangedLines> All;
  for (ArrayRef<Edit> Rest = Edits; !Rest.empty();) {
    size_t Count = 1;
    while (Count != Rest.size() && Rest[Count].File == Rest[0].File &&
           Rest[Count].Begin.Line == Rest[Count - 1].End.Line)
      ++Count;
    std::optional<ChangedLines> Own =
        previewEdits(Rest.take_front(Count), Sources.linesOf(Rest[0].File));
    if (!Own)
      return {};
    All.push_back(std::move(*Own));
    Rest = Rest.drop_front(Count);
  }
  return All;
}

} // namespace culint
