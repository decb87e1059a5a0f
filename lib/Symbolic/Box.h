#ifndef CULINT_SYMBOLIC_BOX_H
#define CULINT_SYMBOLIC_BOX_H

#include "Symbolic/Term.h"

namespace culint {

/// An interval for each of some variables, in the order in which they were
/// added. The others have their own ranges. The search copies a box at each
/// step, and it has few variables, so it is a plain list.
class Box {
public:
  using Entry = std::pair<const Term *, Bounds>;

  Entry *begin() { return Entries.begin(); }
  Entry *end() { return Entries.end(); }
  const Entry *begin() const { return Entries.begin(); }
  const Entry *end() const { return Entries.end(); }

  size_t size() const { return Entries.size(); }
  bool empty() const { return Entries.empty(); }
  bool contains(const Term *Variable) const { return find(Variable) != end(); }
  Bounds rangeOf(const Term *Variable) const {
    const Entry *Found = find(Variable);
    return Found == end() ? Variable->Range : Found->second;
  }
  Bounds &operator[](const Term *Variable) {
    auto Index = find(Variable) - begin();
    insert({Variable, Variable->Range});
    return Entries[Index].second;
  }
  /// Unless it has that variable.
  void insert(const Entry &New) {
    if (!contains(New.first))
      Entries.push_back(New);
  }
  void removeIf(function_ref<bool(const Entry &)> Matches) {
    llvm::erase_if(Entries, Matches);
  }

private:
  const Entry *find(const Term *Variable) const {
    return llvm::find_if(
        Entries, [&](const Entry &Each) { return Each.first == Variable; });
  }

  SmallVector<Entry, 8> Entries;
};

} // namespace culint

#endif
