#include "Help/Interface.h"

namespace culint::help {

bool answerQuery(raw_ostream &OS, ArrayRef<const char *> Arguments,
                 function_ref<Interface()> Describe) {
  StringRef Query = Arguments.empty() ? "" : Arguments.consume_front();
  if (Query == "--complete")
    writeCompletions(OS, Describe(), Arguments);
  else if (Query == "--manual-page")
    writeManualPage(OS, Describe());
  else
    return false;
  return true;
}

} // namespace culint::help
