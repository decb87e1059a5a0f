#ifndef CULINT_EXEC_PERSISTENTARRAY_H
#define CULINT_EXEC_PERSISTENTARRAY_H

#include "Support/LLVM.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <array>

namespace culint {

/// An array whose copies share all that neither changes. So a branch costs the
/// same however much memory there is, and a join visits only what differs.
template <class T> class PersistentArray {
public:
  /// A default T where nothing has been set.
  const T &operator[](size_t Index) const {
    const Node *At = Index >> (Shift + Bits) == 0 ? Root.get() : nullptr;
    for (unsigned Level = Shift; At && Level != 0; Level -= Bits)
      At = childOf(At, Index >> Level);
    return itemOf(At, Index);
  }

  T &edit(size_t Index) {
    while (Index >> (Shift + Bits) != 0)
      grow();
    Ref *At = &Root;
    for (unsigned Level = Shift; Level != 0; Level -= Bits)
      At = &own<Inner>(*At).Children[(Index >> Level) % Width];
    return own<Leaf>(*At).Items[Index % Width];
  }

  /// Calls \p Visit with each index at which the two may differ. It may edit
  /// this array.
  void forEachDifference(const PersistentArray &Other,
                         function_ref<void(size_t)> Visit) const {
    if (Root == Other.Root)
      return;
    PersistentArray Mine = *this, Theirs = Other;
    while (Mine.Shift != Theirs.Shift)
      (Mine.Shift < Theirs.Shift ? Mine : Theirs).grow();
    compare(Mine.Root.get(), Theirs.Root.get(), Mine.Shift, 0, Visit);
  }

private:
  static constexpr unsigned Bits = 3;
  static constexpr size_t Width = size_t{1} << Bits;

  struct Node : llvm::RefCountedBase<Node> {
    Node() = default;
    Node(const Node &) = default;
    virtual ~Node() = default;
  };
  using Ref = llvm::IntrusiveRefCntPtr<Node>;
  struct Inner final : Node {
    std::array<Ref, Width> Children;
  };
  struct Leaf final : Node {
    std::array<T, Width> Items;
  };

  static const Node *childOf(const Node *At, size_t Index) {
    return At ? static_cast<const Inner *>(At)->Children[Index % Width].get()
              : nullptr;
  }
  static const T &itemOf(const Node *At, size_t Index) {
    return At ? static_cast<const Leaf *>(At)->Items[Index % Width] : Absent;
  }

  template <class N> static N &own(Ref &Shared) {
    if (!Shared)
      Shared = new N;
    else if (Shared->UseCount() != 1)
      Shared = new N(static_cast<const N &>(*Shared));
    return static_cast<N &>(*Shared);
  }

  void grow() {
    Shift += Bits;
    if (!Root)
      return;
    Ref Above;
    own<Inner>(Above).Children[0] = std::move(Root);
    Root = std::move(Above);
  }

  static void compare(const Node *A, const Node *B, unsigned Level,
                      size_t First, function_ref<void(size_t)> Visit) {
    for (size_t Index = 0; A != B && Index != Width; ++Index)
      if (Level != 0)
        compare(childOf(A, Index), childOf(B, Index), Level - Bits,
                First + (Index << Level), Visit);
      else if (!(itemOf(A, Index) == itemOf(B, Index)))
        Visit(First + Index);
  }

  static inline const T Absent = T();

  Ref Root;
  unsigned Shift = 0;
};

} // namespace culint

#endif
