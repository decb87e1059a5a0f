#include "Link/HostCalls.h"

namespace culint {

void HostCallGraph::add(const Module &M) {
  if (!Added.insert(&M).second)
    return;
  size_t First = Symbols.size();
  for (const Reached &R : M.reached(Side::Host))
    Known[{&M, R.S->Key}] = &Symbols.emplace_back(HostSymbol{{&M, R.S}});
  for (const HostSymbol &User : llvm::drop_begin(Symbols, First)) {
    if (!User.S->hasHostCode())
      continue;
    for (const Mention &I : User.S->Code.mentions())
      if (HostSymbol *Used =
              I.usesSymbol() ? Known.lookup({&M, I.Label}) : nullptr)
        Used->Users.emplace_back(&User, I.At);
    if (User.S->Kind == SymbolKind::VTable)
      for (const Override &Slot : User.S->Overrides)
        if (HostSymbol *Held = Known.lookup({&M, Slot.Final}))
          Held->Aliases.insert(&User);
  }
}

void HostCallGraph::add(const Program &P) {
  for (const Module *M : P.Members) {
    add(*M);
    for (Name Key : M->Imports[0]) {
      Definition D = P.resolve(*M, Key, Side::Host);
      if (!D || D.In == M)
        continue;
      add(*D.In);
      HostSymbol *Declared = Known.lookup({M, Key});
      if (HostSymbol *Defined = Known.lookup({D.In, Key})) {
        Defined->Aliases.insert(Declared);
        Declared->IsBound = true;
      }
    }
  }
}

} // namespace culint
