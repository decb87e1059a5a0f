// The input is the facts of a unit, as a worker sends them and the cache keeps
// them.

#include "Facts/Encoding.h"

using namespace culint;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  SymbolPool Symbols;
  std::optional<UnitFacts> Read =
      decode<UnitFacts>({Data, Size}, {"/source", "/source/build"}, &Symbols);
  if (!Read)
    return 0;
  std::string Written = encode(*Read);
  std::optional<UnitFacts> Again = decode<UnitFacts>(Written);
  if (!Again || encode(*Again) != Written)
    llvm::report_fatal_error("facts change when they are written and read");
  return 0;
}
