// Who may call whom on the host, over all programs of a build at once. Each
// unit is read once, however many programs link it.

#ifndef CULINT_LINK_HOSTCALLS_H
#define CULINT_LINK_HOSTCALLS_H

#include "Link/Program.h"

namespace culint {

/// A function, variable or table in one unit, which may only declare it.
struct HostSymbol : Definition {
  /// The instructions that call it or take its address.
  std::vector<std::pair<const HostSymbol *, Register>> Users;
  /// The tables that hold it, and the declarations that some link binds to it.
  llvm::SmallSetVector<const HostSymbol *, 1> Aliases;
  /// For a declaration: some link binds it.
  bool IsBound = false;
};

class HostCallGraph {
public:
  void add(const Program &P);

  const HostSymbol *find(const Module &In, Name Key) const {
    return Known.lookup({&In, Key});
  }

  std::deque<HostSymbol> Symbols;

private:
  void add(const Module &M);

  DenseMap<std::pair<const Module *, Name>, HostSymbol *> Known;
  DenseSet<const Module *> Added;
};

} // namespace culint

#endif
