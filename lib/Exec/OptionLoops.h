// A loop that parses a program's options, as in
//
//   for (int i = 1; i < argc; i += 2)
//     if (argv[i][1] == 'b') batch = atoi(argv[i + 1]);
//
// leaves `batch` as it was, or as whatever the user has typed: as an input.

#ifndef CULINT_EXEC_OPTIONLOOPS_H
#define CULINT_EXEC_OPTIONLOOPS_H

#include "Exec/BlockWalker.h"

namespace culint {

class OptionLoop {
public:
  OptionLoop(Machine &M, const Loop &L, const PathState &Entry)
      : M(M), L(L), Entry(Entry.Locals) {}

  /// Of the last pass, which stands for any iteration.
  void noteIteration(const PathState &Head, const PathState &Back);
  void leave(BlockWalker::Edges &Exits);

private:
  Machine &M;
  const Loop &L;
  PersistentArray<Value> Entry;
  SmallVector<const Loop::Carried *, 4> Options;
};

} // namespace culint

#endif
