#include "Exec/AsmVisit.h"

namespace culint {

using ptx::StateSpace;

const ptx::Code &ptxOf(const AsmStatement &Statement) {
  static DenseMap<std::pair<Name, Name>, std::unique_ptr<ptx::Code>> Parsed;
  SmallVector<StringRef, 8> Labels;
  SmallString<32> Form;
  for (const AsmOperand &Operand : Statement.Operands) {
    Labels.push_back(Operand.Label.str());
    Form.append({Labels.back(), ","});
  }
  Form += Statement.IsBasic ? "" : ":";
  std::unique_ptr<ptx::Code> &Known = Parsed[{Statement.Text, Name(Form)}];
  if (!Known)
    Known = std::make_unique<ptx::Code>(
        ptx::parse(Statement.Text.str(), Labels, Statement.IsBasic));
  return *Known;
}

StateSpace stateSpaceOf(Memory In) {
  switch (In) {
  case Memory::Unknown:
    return StateSpace::Generic;
  case Memory::Shared:
    return StateSpace::Shared;
  case Memory::DeviceStack:
    return StateSpace::Local;
  default:
    return StateSpace::Global;
  }
}

std::optional<StateSpace> stateSpaceOf(const Value &Option,
                                       const CallPath &Path) {
  if (!Option.target() || Option.Target->K != Region::Kind::Data)
    return std::nullopt;
  const Region &Target = *Option.Target;
  // Whoever launches a kernel has only global memory to give it.
  if (Target.In == Memory::Unknown)
    return Path.front().In->isKernel() && Target.IsKernelArgument
               ? std::optional(StateSpace::Global)
               : std::nullopt;
  if (Target.In == Memory::DeviceStack) {
    // One with no name may be a __grid_constant__ parameter, which is global.
    const Step *Origin = Option.origin();
    if (!Origin || Origin->K != Step::Kind::AddressTaken)
      return std::nullopt;
  }
  if (Target.Variable && Target.Variable.S->In == Space::Constant)
    return StateSpace::Other;
  return stateSpaceOf(Target.In);
}

} // namespace culint
