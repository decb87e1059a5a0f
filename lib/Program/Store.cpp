#include "Program/Store.h"

#include "llvm/ADT/Sequence.h"

namespace culint {

const Contents *Store::find(unsigned Index) const {
  unsigned Number = Index / PageSize;
  return Number < Pages.size() && Pages[Number]
             ? (*Pages[Number])[Index % PageSize].get()
             : nullptr;
}

std::shared_ptr<Contents> &Store::slot(unsigned Index) {
  unsigned Number = Index / PageSize;
  if (Number >= Pages.size())
    Pages.resize(Number + 1);
  std::shared_ptr<Page> &Own = Pages[Number];
  if (Own.use_count() != 1)
    Own = Own ? std::make_shared<Page>(*Own) : std::make_shared<Page>();
  return (*Own)[Index % PageSize];
}

Contents &Store::edit(unsigned Index, const Contents &Initial) {
  std::shared_ptr<Contents> &Own = slot(Index);
  if (Own.use_count() != 1)
    Own = std::make_shared<Contents>(Own ? *Own : Initial);
  return *Own;
}

void Store::reset(unsigned Index, std::shared_ptr<Contents> To) {
  if (find(Index) != To.get())
    slot(Index) = std::move(To);
}

bool Store::join(const Store &Other,
                 function_ref<const Contents &(unsigned)> InitialOf,
                 ValuePool &Pool) {
  bool Changed = false;
  Pages.resize(std::max(Pages.size(), Other.Pages.size()));
  for (unsigned Number = 0; Number != Pages.size(); ++Number) {
    const Page *Theirs =
        Number < Other.Pages.size() ? Other.Pages[Number].get() : nullptr;
    if (Pages[Number].get() == Theirs)
      continue;
    for (unsigned Index : llvm::seq(Number * PageSize, (Number + 1) * PageSize))
      if (const Contents *Incoming = Other.find(Index); Incoming != find(Index))
        Changed |= edit(Index, InitialOf(Index))
                       .join(Incoming ? *Incoming : InitialOf(Index), Pool);
  }
  return Changed;
}

} // namespace culint
