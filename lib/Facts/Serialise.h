// Facts as MessagePack, for the way from a worker to the main process. The
// bytes mean something only to the build of culint that wrote them.

#ifndef CULINT_FACTS_SERIALISE_H
#define CULINT_FACTS_SERIALISE_H

#include "Facts/Facts.h"

namespace culint {

/// The symbols read so far, by content. An inline function that a thousand
/// units share is decoded and kept once.
using SymbolPool = DenseMap<uint64_t, std::shared_ptr<const Symbol>>;

std::string writeFacts(const UnitFacts &Facts);
Expected<UnitFacts> readFacts(StringRef Bytes, SymbolPool &Pool);

} // namespace culint

#endif
