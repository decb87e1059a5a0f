#include "Driver/Digests.h"

#include "Facts/Encoding.h"
#include "Facts/OwnFunctions.h"
#include "Models/LibraryNames.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {

Digests Digests::ofContents(const Project &P, ArrayRef<SharedFacts> All,
                            const Relocation &Paths) {
  std::vector<uint64_t> Stamps;
  for (const SharedFacts &Facts : All)
    Stamps.push_back(stampOf(*Facts));
  return {P, Stamps, Paths};
}

/// The keys that one unit needs and another defines, and those that the rules
/// look for.
static DenseSet<Name> sharedKeys(const LinkedBuild &Build) {
  DenseSet<Name> All = {Name("main"), Name(OperatorNewKey)};
  for (const Module &M : Build.modules())
    for (Name Key : llvm::concat<const Name>(M.Imports[0], M.Imports[1]))
      if (!Build.definitionsOf(Key).empty())
        All.insert(Key);
  return All;
}

Digests Digests::ofInterfaces(const LinkedBuild &Build,
                              const Relocation &Paths) {
  DenseSet<Name> Shared = sharedKeys(Build);
  std::vector<uint64_t> Stamps;
  for (const Module &M : Build.modules()) {
    encoding::Writer Write(Paths);
    Write(M.isComplete(), M.hasKernels());
    for (Side On : {Side::Host, Side::Device})
      for (const auto *Keys : {&M.Exports, &M.Imports}) {
        // Many an edit changes the order, the inline functions that a unit
        // offers, or those of libraries that it calls. No link goes by that.
        std::vector<Name> Linked;
        llvm::copy_if((*Keys)[On == Side::Device], std::back_inserter(Linked),
                      [&](Name Key) { return Shared.contains(Key); });
        llvm::sort(Linked);
        for (Name Key : Linked)
          Write(Key, M.hides(*M.find(Key, On)));
        Write(Name());
      }
    Stamps.push_back(stampOf(llvm::toStringRef(Write.Out)));
  }
  return {Build.Plan, Stamps, Paths};
}

Digests::Digests(const Project &P, ArrayRef<uint64_t> OfFacts,
                 const Relocation &Paths)
    : P(P), Paths(Paths), Targets(P.Targets.size()) {
  // The top values are DenseMap's own.
  for (auto [U, Facts] : llvm::zip_equal(P.Units, OfFacts))
    Units.push_back(stampOf(encode(U, Paths) + encode(Facts) +
                            (U.Own ? encode(*U.Own) : "")) >>
                    1);
  Build =
      stampOf(encode(Units) + encode(P.Targets, Paths) + encode(P.IsPartial));
}

uint64_t Digests::ofTarget(TargetId Id) {
  if (Targets[Id] != 0)
    return Targets[Id];
  // An input's number changes with the rest of the build.
  Target T = P.Targets[Id];
  std::vector<uint64_t> Inputs;
  for (LinkInput &In : T.Inputs) {
    Inputs.push_back(In.K == LinkInput::Kind::Unit ? Units[In.Id]
                                                   : ofTarget(In.Id));
    In.Id = 0;
  }
  return Targets[Id] = stampOf(encode(T, Paths) + encode(Inputs));
}

} // namespace culint
