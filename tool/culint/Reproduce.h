#ifndef CULINT_TOOL_REPRODUCE_H
#define CULINT_TOOL_REPRODUCE_H

#include "Commands.h"
#include "Options.h"

namespace culint {

/// Whether \p Word picks findings, and is no file to check.
bool isSelector(StringRef Word);

Error checkFolderIsNew(const ReproduceRequest &Request);

/// Writes the reproducers of those of \p Result's findings that \p Request
/// picks, and says for each of the others why it has none.
Expected<ExitStatus> reproduce(const ReproduceRequest &Request,
                               const Project &Built, CheckResult Result);

} // namespace culint

#endif
