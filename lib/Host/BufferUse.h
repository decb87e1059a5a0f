// The part of a buffer that a launch, a copy or the host uses.

#ifndef CULINT_HOST_BUFFERUSE_H
#define CULINT_HOST_BUFFERUSE_H

#include "Exec/Call.h"

namespace culint {

struct BufferUse {
  Region *Buffer = nullptr;
  Use How = Use::Unknown;
  /// In bytes. In a kernel they have the thread's coordinates in them.
  const Term *Offset = nullptr, *Bytes = nullptr;
  /// The size of the buffer; null if it is not known.
  const Term *Extent = nullptr;
  /// What holds where it is made.
  PathCondition Path = nullptr;
  const Step *Trace = nullptr;
  Location Where;
};

/// Whether \p Earlier and \p Later touch one byte whatever the program's sizes
/// are, in a run in which \p While holds unless that is null.
bool overlaps(TermPool &Terms, const BufferUse &Earlier, const BufferUse &Later,
              const Term *While);

} // namespace culint

#endif
