#include "Support/Name.h"

#include "llvm/Support/Allocator.h"

namespace culint {

Name::Name(StringRef Text) {
  static llvm::StringSet<llvm::BumpPtrAllocator> Pool;
  if (!Text.empty())
    Entry = &*Pool.insert(Text).first;
}

} // namespace culint
