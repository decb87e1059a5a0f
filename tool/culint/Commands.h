// culint's commands. Each takes the arguments that follow its name.

#ifndef CULINT_TOOL_COMMANDS_H
#define CULINT_TOOL_COMMANDS_H

#include "Support/LLVM.h"

namespace culint {

enum class Verb : uint8_t;

enum class ExitStatus : uint8_t { Clean = 0, Findings = 1, CouldNotCheck = 2 };

Expected<ExitStatus> runCheck(ArrayRef<const char *> Arguments, Verb Does);
Expected<ExitStatus> runLsp(ArrayRef<const char *> Arguments);
Expected<ExitStatus> runRuleList(ArrayRef<const char *> Arguments);
Expected<ExitStatus> runExplain(ArrayRef<const char *> Arguments);

} // namespace culint

#endif
