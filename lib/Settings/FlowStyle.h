#ifndef CULINT_SETTINGS_FLOWSTYLE_H
#define CULINT_SETTINGS_FLOWSTYLE_H

#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <string>

namespace culint {

/// \p Root as a document of its own, in brackets and braces, with each value on
/// the line that it had.
std::string toFlowStyle(llvm::yaml::Node &Root, const llvm::SourceMgr &Sources);

} // namespace culint

#endif
