#include "Report/RulePages.h"

#include "llvm/ADT/StringSwitch.h"

namespace culint {

StringRef rulePage(const Rule &R) {
  return llvm::StringSwitch<StringRef>(R.Id)
#define EMBEDDED_FILE(ID, TEXT) .Case(ID, TEXT)
#include "RulePages.inc"
#undef EMBEDDED_FILE
      .Default(R.Summary);
}

} // namespace culint
