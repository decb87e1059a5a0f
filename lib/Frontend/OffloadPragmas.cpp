#include "Frontend/OffloadPragmas.h"

#include "Frontend/RawTokens.h"

namespace culint {

static bool isOffloadPragma(std::vector<StringRef> Words) {
  // The shortest, `# pragma acc kernels`, has one word less.
  Words.resize(std::max<size_t>(Words.size(), 5));
  if (Words[1] != "pragma")
    return false;
  if (Words[2] == "acc")
    return llvm::is_contained({"parallel", "kernels", "serial", "host_data"},
                              Words[3]);
  if (Words[2] != "omp" || Words[3] != "target")
    return false;
  return !llvm::is_contained({"data", "enter", "exit", "update"}, Words[4]) ||
         llvm::is_contained(Words, "use_device_ptr") ||
         llvm::is_contained(Words, "use_device_addr");
}

static void addPrivate(ArrayRef<StringRef> Words,
                       std::vector<std::string> &Into) {
  bool IsInClause = false;
  for (StringRef Word : Words)
    if (Word == "private" || Word == "firstprivate" || Word == ")")
      IsInClause = Word != ")" && Words[1] == "pragma";
    else if (IsInClause && Word != "(" && Word != ",")
      Into.push_back(Word.str());
}

/// Takes off the last line, with those that a backslash joins to it.
static StringRef takeLastLine(StringRef &Text) {
  StringRef Whole = Text;
  do
    Text = Text.take_front(Text.rfind('\n') + 1).rtrim();
  while (Text.ends_with("\\"));
  return Whole.drop_front(Text.size()).ltrim();
}

RegionPragmas pragmasEnding(StringRef Text) {
  RegionPragmas All;
  if (!Text.rtrim(" \t").ends_with("\n"))
    return All;
  for (Text = Text.rtrim(); !Text.empty();) {
    std::string Line = takeLastLine(Text).str();
    if (Line.starts_with("//") ||
        (Line.starts_with("/*") && Line.ends_with("*/")))
      continue;
    if (!Line.starts_with("#"))
      break;
    std::vector<StringRef> Words = rawTokens(Line);
    All.IsOffloaded |= isOffloadPragma(Words);
    addPrivate(Words, All.Private);
  }
  return All;
}

} // namespace culint
