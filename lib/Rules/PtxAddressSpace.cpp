#include "Rules/Check.h"
#include "Rules/PtxStatements.h"
#include "Rules/Wording.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using ptx::StateSpace;

StringRef nameOf(StateSpace In) {
  constexpr StringLiteral Names[] = {"generic", "global", "shared", "local",
                                     "constant"};
  return Names[static_cast<size_t>(In)];
}

/// The pattern by which an access to \p Wanted fails; empty if it does not.
StringRef faultOf(StateSpace Wanted, const Value &Option,
                  const CallPath &Path) {
  std::optional<StateSpace> In = stateSpaceOf(Option, Path);
  if (!In || Wanted == StateSpace::Other)
    return "";
  // Constant memory has a generic address that works as a global one.
  StateSpace Is = In == StateSpace::Other ? StateSpace::Global : *In;
  StateSpace Window = stateSpaceOf(Option.Window);
  if (Wanted != StateSpace::Generic && Wanted != Is)
    return Wanted == StateSpace::Global   ? "global-access"
           : Wanted == StateSpace::Shared ? "shared-access"
                                          : "local-access";
  if (Window != StateSpace::Generic && Window != Wanted)
    return "offset-as-pointer";
  // The low half of a generic address of shared memory is its offset.
  return Wanted == StateSpace::Local && Window != Wanted ? "generic-local" : "";
}

/// A way to address memory in \p In that works.
std::string adviseFor(const AsmAccess &Access, StateSpace In) {
  StringRef Wanted = nameOf(Access.How->In);
  auto IsAddress = [](const ptx::Argument &A) { return A.IsAddress; };
  bool HasGenericForm =
      llvm::count_if(Access.By->Arguments, IsAddress) == 1 &&
      llvm::is_contained({"ld", "st", "atom", "red"}, Access.By->name());
  if (!HasGenericForm ||
      (In == StateSpace::Local && Access.By->name() != "ld" &&
       Access.By->name() != "st"))
    return formatv("give it an address in {0} memory", Wanted);
  SmallVector<StringRef> Parts;
  Access.By->Opcode.split(Parts, '.');
  llvm::erase_if(Parts, [&](StringRef Part) {
    return Part.starts_with(Wanted) || Part == "nc";
  });
  return formatv("give it an address in {0} memory, or use the generic form, "
                 "which takes any pointer as an \"l\" operand:\n{1}",
                 Wanted, llvm::join(Parts, "."));
}

/// Whether a predicate or a branch may pick the access that suits the address.
bool isChosenBySpace(const AsmAccess &Access, const AsmVisit &Visit) {
  ArrayRef<ptx::Instruction> All = Visit.Ptx.Instructions;
  if (!Access.By->If &&
      llvm::none_of(All, [](const auto &I) { return I.Target.has_value(); }))
    return false;
  return llvm::any_of(All,
                      [](const auto &I) { return I.name() == "isspacep"; }) ||
         llvm::any_of(Visit.Accesses, [&](const AsmAccess &Other) {
           return Other.By->name() == Access.By->name() &&
                  Other.How->In != Access.How->In && Other.By != Access.By;
         });
}

class PtxAddressSpaceCheck : public FlowCheck {
public:
  using FlowCheck::FlowCheck;

  void onAsm(FlowPoint &At, const AsmVisit &Visit) override {
    for (const AsmAccess &Access : Visit.Accesses) {
      if (isChosenBySpace(Access, Visit))
        continue;
      if (const Value *Wrong = Access.Address.ifAlways([&](const Value &V) {
            return !faultOf(Access.How->In, V, Visit.Path).empty();
          }))
        At.atFixpoint(
            [this, Access, Address = *Wrong, Path = Visit.Path,
             Where = At.here()] { reportFault(Access, Address, Path, Where); });
    }
  }

private:
  void reportFault(const AsmAccess &Access, const Value &Address,
                   const CallPath &Path, Location Where) {
    StringRef Pattern = faultOf(Access.How->In, Address, Path);
    StateSpace In = *stateSpaceOf(Address, Path);
    StringRef Window = nameOf(stateSpaceOf(Address.Window));
    std::string Given = formatv("an address in {0} memory", nameOf(In));
    std::string Help = adviseFor(Access, In);
    if (Pattern == "offset-as-pointer") {
      Given =
          formatv("an offset into {0} memory as if it were a pointer", Window);
      Help = formatv("pass the pointer without __cvta_generic_to_{0} or "
                     "cvta.to.{0}",
                     Window);
      if (Window == nameOf(In))
        Help += formatv(", or add .{0} to the instruction", Window);
    } else if (Pattern == "generic-local") {
      Given = "a generic address, not an offset into local memory";
      Help = "convert the pointer:\n\"l\"(__cvta_generic_to_local(pointer))";
    } else if (Address.Window != Memory::Unknown) {
      Help = formatv("__cvta_generic_to_{0} does not move the data; {1}",
                     Window, Help);
    }

    Finding &F = report(Pattern, Where,
                        quoted(Access.By->Opcode) + " is given " + Given);
    noteSteps(F, stepsTo(Address.Trace));
    if (Address.Target->In == Memory::Unknown)
      F.Notes.push_back(
          {Path.front().In->Where,
           "the address is an argument of " + describe(*Path.front().In)});
    if (!Path.back().In->IsLibrary) {
      noteMacro(F, Path.back());
      F.Cause = causeOf(Path.back().statement(), "");
    }
    F.Help.push_back(Help);
  }
};

constexpr StringLiteral Patterns[] = {"global-access", "shared-access",
                                      "local-access", "generic-local",
                                      "offset-as-pointer"};

} // namespace

extern const Rule PtxAddressSpace = {
    "ptx-address-space", Level::Error,
    "Inline PTX addresses one state space with an address from another",
    Patterns, create<PtxAddressSpaceCheck>};

} // namespace culint
