#include "Report/RulePages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace culint {

StringRef rulePage(const Rule &R) {
  return llvm::StringSwitch<StringRef>(R.Id)
#define EMBEDDED_FILE(ID, TEXT) .Case(ID, TEXT)
#include "RulePages.inc"
#undef EMBEDDED_FILE
      .Default(R.Summary);
}

std::string ruleRationale(const Rule &R) {
  SmallVector<StringRef> Paragraphs;
  rulePage(R).split("\n## ").first.split(Paragraphs, "\n\n");
  bool IsInCode = false;
  // The title and the summary come first.
  for (StringRef Each :
       ArrayRef(Paragraphs)
           .drop_front(std::min<size_t>(2, Paragraphs.size()))) {
    if (!IsInCode && !Each.starts_with("```") && !Each.starts_with("|"))
      return llvm::join(llvm::split(Each.trim(), '\n'), " ");
    IsInCode ^= Each.count("```") % 2 != 0;
  }
  return {};
}

} // namespace culint
