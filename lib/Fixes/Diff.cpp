#include "Fixes/Rewrite.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

namespace culint {
namespace {

constexpr size_t ContextLines = 3;

using NumberedLines = std::vector<std::pair<size_t, StringRef>>;

/// With their ends. To a diff, only LF ends a line.
NumberedLines linesOf(StringRef Text) {
  NumberedLines All;
  for (; !Text.empty(); Text = Text.drop_front(All.back().second.size()))
    All.emplace_back(All.size(),
                     Text.take_front(Text.split('\n').first.size() + 1));
  return All;
}

struct Row {
  char Mark;
  StringRef Text;
  /// How many lines of each side come before it.
  size_t Old, New;
};

std::vector<Row> compare(const NumberedLines &Old, const NumberedLines &New) {
  std::vector<std::pair<size_t, size_t>> Common = {{Old.size(), New.size()}};
  llvm::longestCommonSequence<size_t, StringRef,
                              ArrayRef<NumberedLines::value_type>>(
      Old, New, std::equal_to<StringRef>(),
      [&](size_t A, size_t B) { Common.emplace_back(A, B); });
  llvm::sort(Common);
  std::vector<Row> Rows;
  size_t A = 0, B = 0;
  for (auto [NextOld, NextNew] : Common) {
    for (; A != NextOld; ++A)
      Rows.push_back({'-', Old[A].second, A, B});
    for (; B != NextNew; ++B)
      Rows.push_back({'+', New[B].second, A, B});
    if (A != Old.size())
      Rows.push_back({' ', Old[A].second, A, B});
    ++A;
    ++B;
  }
  return Rows;
}

void writeHunk(raw_ostream &OS, ArrayRef<Row> Rows) {
  auto Range = [&](size_t Before, char Other) {
    size_t Count =
        llvm::count_if(Rows, [&](const Row &R) { return R.Mark != Other; });
    return formatv("{0},{1}", Before + (Count != 0), Count).str();
  };
  OS << "@@ -" << Range(Rows.front().Old, '+') << " +"
     << Range(Rows.front().New, '-') << " @@\n";
  for (const Row &R : Rows)
    OS << R.Mark << R.Text
       << (R.Text.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

/// As git writes it.
void writeName(raw_ostream &OS, StringRef Side, StringRef Path) {
  std::string Shown = (Side + Path).str();
  if (llvm::any_of(Path, [](char C) {
        return C == '"' || C == '\\' || (llvm::isASCII(C) && !llvm::isPrint(C));
      }))
    (OS << '"').write_escaped(Shown) << "\"\n";
  else
    OS << Shown << (Path.contains(' ') ? "\t\n" : "\n");
}

} // namespace

void writeDiff(raw_ostream &OS, const Rewrite &R, StringRef Folder) {
  StringRef Path = relativePath(R.File.str(), Folder);
  writeName(OS << "--- ", "a/", Path);
  writeName(OS << "+++ ", "b/", Path);
  std::vector<Row> Rows = compare(linesOf(R.Before), linesOf(R.After));
  size_t Begin = 0, End = 0;
  for (auto [Index, Each] : llvm::enumerate(Rows)) {
    if (Each.Mark == ' ')
      continue;
    if (size_t From = Index - std::min(Index, ContextLines); From > End) {
      if (Begin != End)
        writeHunk(OS, ArrayRef(Rows).slice(Begin, End - Begin));
      Begin = From;
    }
    End = std::min(Index + 1 + ContextLines, Rows.size());
  }
  if (Begin != End)
    writeHunk(OS, ArrayRef(Rows).slice(Begin, End - Begin));
}

} // namespace culint
