#include "Driver/Digests.h"

#include "Facts/Encoding.h"

namespace culint {

Digests::Digests(const Project &P, ArrayRef<SharedFacts> All,
                 const Relocation &Paths)
    : P(P), Paths(Paths), Targets(P.Targets.size()) {
  for (auto [U, Facts] : llvm::zip_equal(P.Units, All))
    Units.push_back(stampOf(encode(U, Paths) + encode(stampOf(*Facts))));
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
