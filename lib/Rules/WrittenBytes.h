#ifndef CULINT_RULES_WRITTENBYTES_H
#define CULINT_RULES_WRITTENBYTES_H

#include "Exec/Call.h"
#include "Symbolic/TermPool.h"

#include <map>

namespace culint {

/// What one walk has seen written, on any path. So what is not here has been
/// written on none.
class WrittenBytes {
public:
  /// What one launch does with one buffer, or with its shared memory.
  struct InLaunch {
    /// It stores where it has not read first, and so may set what it reads.
    bool Sets = false;
    /// The offsets that it has read.
    SmallVector<const Term *, 4> Read;
    /// No earlier work has written from this byte on; null if that is not
    /// known.
    const Term *End = nullptr;
  };

  /// Null \p Bytes for a number that is not known.
  void addWrite(TermPool &Terms, PathCondition Path, const Value &Option,
                const Term *Bytes);
  /// It stays where it is until the walk ends.
  InLaunch &of(TermPool &Terms, const Launch &Run, const Region &Buffer);
  /// As in InLaunch.
  const Term *endOf(TermPool &Terms, const Region &Buffer) const;

  /// Those that anything has written.
  auto buffers() const { return llvm::make_first_range(Ends); }

private:
  DenseMap<const Region *, const Term *> Ends;
  std::map<std::pair<const Launch *, const void *>, InLaunch> Launches;
};

} // namespace culint

#endif
