#include "Report/RulePages.h"

#include "llvm/ADT/StringSwitch.h"

namespace culint {

StringRef rulePage(const Rule &R) {
  return llvm::StringSwitch<StringRef>(R.Id)
#define RULE_PAGE(ID, TEXT) .Case(ID, TEXT)
#include "RulePages.inc"
#undef RULE_PAGE
      .Default(R.Summary);
}

} // namespace culint
