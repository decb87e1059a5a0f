// The part of a buffer that an access can be shown to touch.

#ifndef CULINT_PROGRAM_BUFFERUSE_H
#define CULINT_PROGRAM_BUFFERUSE_H

#include "Program/Contents.h"

namespace culint {

enum class Use : uint8_t {
  /// A read or a write, or neither.
  Unknown,
  Read,
  Write,
  /// Atomic or volatile: a way to talk to code that runs meanwhile.
  Signal,
};

struct BufferUse {
  /// None unless \p Address is in one buffer, which can be told from others.
  static std::optional<BufferUse> at(const Value &Address, int64_t Size,
                                     Use How);
  /// Of a copy or the like, which starts at \p Address and may be longer than
  /// is known.
  static std::optional<BufferUse> ofRange(const Value &Address,
                                          const Value &Bytes, Use How);

  /// Takes a kernel that indexes the buffer from its start to cover it, if
  /// \p Count is the number of its elements.
  void coverIfCounts(const Value &Count);

  /// Whether both are certain to touch some byte.
  bool meets(const BufferUse &Other) const;
  bool isSameAs(const BufferUse &Other) const;

  Object *Buffer = nullptr;
  Use How = Use::Unknown;
  /// All that it may touch.
  Span Bytes;
  /// An offset that it does touch: see Value::Sample.
  std::optional<int64_t> Start;
  /// It touches all of Bytes, throughout the buffer.
  bool IsWhole = false;
  /// It holds only for the first pass of a loop of the host's.
  bool IsOfFirstPass = false;
  const Step *Trace = nullptr;
  Location Where;
};

} // namespace culint

#endif
