#ifndef CULINT_REPORT_RULEPAGES_H
#define CULINT_REPORT_RULEPAGES_H

#include "Rules/Rule.h"

namespace culint {

/// The Markdown of `docs/rules/<rule>.md`, as it was when culint was built.
/// For a rule with no page, its summary.
StringRef rulePage(const Rule &R);

} // namespace culint

#endif
