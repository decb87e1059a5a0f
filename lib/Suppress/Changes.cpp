#include "Suppress/Changes.h"

#include "Git/Git.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {

/// On copies, outside any repository, and with all lines ended alike.
static Expected<std::string> compare(ArrayRef<StringRef> Old,
                                     ArrayRef<StringRef> New) {
  std::unique_ptr<TemporaryFile> Before, After;
  for (auto [File, Lines] : {std::pair(&Before, Old), std::pair(&After, New)})
    if (Error E = scratchFile(llvm::join(Lines, "\n") + "\n").moveInto(*File))
      return E;
  return runGit("",
                {"diff", "--no-index", "--no-ext-diff", "--no-textconv",
                 "--no-color", "--text", "--unified=0",
                 "--inter-hunk-context=0", "--", Before->Path, After->Path},
                /*WorstStatus=*/1);
}

Expected<Changes::Ranges> Changes::changedIn(Name File, Sources &Files) {
  StringRef Former = Base.formerPathOf(File.str());
  if (Former.empty())
    return Base.isNew(File.str()) ? Ranges{{0, UINT32_MAX}} : Ranges();
  std::string Text;
  if (Error E = Base.read(Former).moveInto(Text))
    return E;
  std::vector<StringRef> Old = splitLines(withoutByteOrderMark(Text));
  if (Old == Files[File].Lines)
    return Ranges();
  Expected<std::string> Diff = compare(Old, Files[File].Lines);
  if (!Diff)
    return Diff.takeError();
  Ranges Result;
  for (StringRef Line : llvm::split(*Diff, '\n')) {
    if (!Line.starts_with("@@"))
      continue;
    // @@ -7,2 +7,3 @@
    Line = Line.split('+').second;
    uint32_t First = 0, Count = 1;
    if (!Line.consumeInteger(10, First) && Line.consume_front(","))
      Line.consumeInteger(10, Count);
    Result.emplace_back(First, Count == 0 ? First + 1 : First + Count - 1);
  }
  return Result;
}

Expected<bool> Changes::touch(Location Where, Sources &Files) {
  if (!Where.File)
    return false;
  if (!Known.contains(Where.File))
    if (Error E = changedIn(Where.File, Files).moveInto(Known[Where.File]))
      return E;
  return llvm::any_of(Known[Where.File], [&](auto Range) {
    return !Where || (Range.first <= Where.Line && Where.Line <= Range.second);
  });
}

} // namespace culint
