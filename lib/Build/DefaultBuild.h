#ifndef CULINT_BUILD_DEFAULTBUILD_H
#define CULINT_BUILD_DEFAULTBUILD_H

#include "Support/LLVM.h"

#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace culint {

/// What each file or target of a build tool's needs.
using Prerequisites = StringMap<std::vector<std::string>>;

/// \p Goals, and all that is built for them.
inline llvm::StringSet<> builtFor(std::vector<std::string> Goals,
                                  const Prerequisites &Needs) {
  llvm::StringSet<> Built;
  while (!Goals.empty()) {
    std::string Goal = std::move(Goals.back());
    Goals.pop_back();
    if (auto It = Needs.find(Goal);
        Built.insert(Goal).second && It != Needs.end())
      llvm::append_range(Goals, It->second);
  }
  return Built;
}

} // namespace culint

#endif
