#include "Build/Project.h"

namespace culint {

void gatherUnlinked(Project &P) {
  std::vector<bool> IsLinked(P.Units.size());
  for (const Target &T : P.Targets)
    for (const LinkInput &In : T.Inputs)
      if (In.K == LinkInput::Kind::Unit && T.Kind != TargetKind::DeviceLink)
        IsLinked[In.Id] = true;
  Target Rest;
  Rest.Kind = TargetKind::Unlinked;
  for (UnitId Id = 0; Id < IsLinked.size(); ++Id)
    if (!IsLinked[Id])
      Rest.Inputs.push_back({LinkInput::Kind::Unit, Id});
  if (!Rest.Inputs.empty())
    P.Targets.push_back(std::move(Rest));
}

} // namespace culint
