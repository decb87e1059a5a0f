#include "Frontend/OffloadPragmas.h"

#include "Frontend/RawTokens.h"

namespace culint {

static bool isOffloadPragma(const std::string &Directive) {
  std::vector<StringRef> Words = rawTokens(Directive);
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

/// Takes off the last line, with those that a backslash joins to it.
static StringRef takeLastLine(StringRef &Text) {
  StringRef Whole = Text;
  do
    Text = Text.take_front(Text.rfind('\n') + 1).rtrim();
  while (Text.ends_with("\\"));
  return Whole.drop_front(Text.size()).ltrim();
}

bool endsInOffloadPragma(StringRef Text) {
  if (!Text.rtrim(" \t").ends_with("\n"))
    return false;
  for (Text = Text.rtrim(); !Text.empty();) {
    StringRef Line = takeLastLine(Text);
    bool IsComment = Line.starts_with("//") ||
                     (Line.starts_with("/*") && Line.ends_with("*/"));
    if (IsComment)
      continue;
    if (!Line.starts_with("#"))
      return false;
    if (isOffloadPragma(Line.str()))
      return true;
  }
  return false;
}

} // namespace culint
