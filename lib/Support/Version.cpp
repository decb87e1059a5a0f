#include "Support/Version.h"

namespace culint {

StringRef version() { return CULINT_VERSION; }

} // namespace culint
