#ifndef CULINT_REPORT_RULEPAGES_H
#define CULINT_REPORT_RULEPAGES_H

#include "Rules/Rule.h"

namespace culint {

/// The Markdown of `docs/rules/<rule>.md`, as it was when culint was built.
/// For a rule with no page, its summary.
StringRef rulePage(const Rule &R);

/// The first paragraph of prose after that page's summary, in Markdown and on
/// one line; empty if there is none before the first section.
std::string ruleRationale(const Rule &R);

} // namespace culint

#endif
