#ifndef CULINT_SUPPORT_JSON_H
#define CULINT_SUPPORT_JSON_H

#include "Support/LLVM.h"

#include "llvm/Support/JSON.h"

namespace culint {

/// Refuses text that would overflow the stack of LLVM's parser.
Error checkJsonNesting(StringRef Text);

inline Expected<llvm::json::Value> parseJson(StringRef Text) {
  if (Error E = checkJsonNesting(Text))
    return E;
  return llvm::json::parse(Text);
}

template <class T> Expected<T> parseJson(StringRef Text, const char *RootName) {
  if (Error E = checkJsonNesting(Text))
    return E;
  return llvm::json::parse<T>(Text, RootName);
}

} // namespace culint

#endif
