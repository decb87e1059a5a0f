#ifndef CULINT_REPORT_HTMLDATA_H
#define CULINT_REPORT_HTMLDATA_H

#include "Report/Report.h"

namespace culint {

/// What the page's scripts show, as the JSON that html/data.d.ts describes. Its
/// strings are printable.
void writeHtmlData(raw_ostream &OS, const CheckResult &Result,
                   const probe::Results &Probed, bool WithSuppressed);

} // namespace culint

#endif
