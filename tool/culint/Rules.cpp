#include "Commands.h"

#include "Report/Report.h"
#include "Report/RulePages.h"
#include "Support/Error.h"

#include "llvm/Support/Format.h"

namespace culint {

Expected<ExitStatus> runRules(ArrayRef<const char *> Arguments) {
  if (!Arguments.empty())
    return makeError("'rules' takes no arguments; for one rule, use "
                     "'culint explain RULE'");
  size_t Width = 0;
  for (const Rule *R : allRules())
    Width = std::max(Width, R->Id.size());
  for (const Rule *R : allRules())
    llvm::outs() << llvm::left_justify(R->Id, Width)
                 << formatv("  {0,-7}  {1}{2}\n", levelName(R->Severity),
                            R->Summary, R->OnByDefault ? "" : " (opt-in)");
  return ExitStatus::Clean;
}

Expected<ExitStatus> runExplain(ArrayRef<const char *> Arguments) {
  if (Arguments.size() != 1)
    return makeError(
        "'explain' takes one rule's name; 'culint rules' lists them");
  Expected<const Rule *> R = findRule(Arguments[0]);
  if (!R)
    return R.takeError();
  llvm::outs() << rulePage(**R).rtrim() << '\n';
  return ExitStatus::Clean;
}

} // namespace culint
