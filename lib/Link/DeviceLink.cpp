#include "Link/DeviceLink.h"

#include "Link/LinkedBuild.h"
#include "Models/LibraryNames.h"

namespace culint {

Location findRuntimeUse(const Module &M) {
  for (const View &V : M.Facts->Views)
    for (const std::shared_ptr<const Symbol> &S : V.Symbols) {
      if (!V.IsDevice || S->IsLibrary || S->In == Space::Host ||
          (S->Links != Linkage::Strong && !M.findReached(S->Key, Side::Device)))
        continue;
      for (const Mention &I : S->Code.mentions()) {
        const Symbol *Callee =
            I.Op == Opcode::Call ? M.find(I.Label, Side::Device) : nullptr;
        if (I.Op == Opcode::Launch ||
            (Callee && isOfDeviceRuntime(Callee->LibraryName.str())))
          return I.Where;
      }
    }
  return {};
}

DeviceLink::DeviceLink(const LinkedBuild &Build, const Target &Step)
    : Step(Step) {
  Target Seen = Step;
  Seen.Kind = TargetKind::Archive;
  Seen.LinksDeviceCode = false;
  llvm::erase_if(Seen.Inputs, std::mem_fn(&LinkInput::BypassesNvcc));
  std::vector<const DeviceLink *> Earlier = Build.deviceLinksIn(Seen);
  SeesAllHostCode = Step.ByNvcc && !Step.KeepsKernels && Earlier.empty() &&
                    Step.UnknownObjects.empty() &&
                    Step.ForeignLibraries.empty();
  Build.forEachUnitOf(Seen, [&](const Module &M) {
    SeesAllHostCode &= M.needsDeviceLink() && M.Build.ByNvcc && M.isComplete();
    if (M.needsDeviceLink() &&
        llvm::none_of(Earlier, [&](const DeviceLink *Each) {
          return Each->registers(M);
        }))
      Units.insert(&M);
  });
  for (const Module *M : Units) {
    Sources.insert(M->Build.Source);
    for (Name Key : M->Exports[1])
      Definers.try_emplace(Key, M);
    // nvlink passes over a unit that has no code for its architectures.
    if (!RuntimeUse &&
        (Step.Archs.empty() || llvm::any_of(Step.Archs, [&](GpuArch Arch) {
           return hasCodeFor(*M, Arch);
         })))
      RuntimeUse = findRuntimeUse(*M);
  }
  for (const DeviceLink *Each : Earlier)
    if (Each->RuntimeUse)
      HasRuntimeBefore = Each;
}

void DeviceLink::forEachUndefined(
    std::optional<GpuArch> Arch,
    function_ref<void(const Reached &)> Visit) const {
  std::vector<const Module *> Present;
  llvm::copy_if(Units, std::back_inserter(Present), [&](const Module *M) {
    return !Arch || hasCodeFor(*M, *Arch);
  });
  DenseMap<Name, const Module *> Defined;
  for (const Module *M : Present)
    for (Name Key : M->Exports[1])
      Defined.try_emplace(Key, M);
  auto Check = [&](const Reached &R) {
    if (R.In->imports(*R.S, Side::Device) && !Defined.contains(R.S->Key))
      Visit(R);
  };
  for (const Module *M : Present)
    llvm::for_each(M->reached(Side::Device), Check);
  llvm::for_each(followDeviceImports(
                     Present, [&](Name Key) { return Defined.lookup(Key); }),
                 Check);
}

bool DeviceLink::drops(const Symbol &Kernel) const {
  if (!SeesAllHostCode)
    return false;
  auto NameOf = [](const Symbol &S) {
    return S.Spelling.str().split('<').first;
  };
  bool NamesAny = false, NamesIt = false;
  for (const Module *M : Units)
    for (const View &V : M->Facts->Views)
      for (const std::shared_ptr<const Symbol> &User : V.Symbols)
        forEachUse(*User, [&](Name Key, Location) {
          const Symbol *Used =
              M->find(Key, V.IsHost ? Side::Host : Side::Device);
          if (!Used || !Used->isKernel())
            return;
          NamesAny |= V.IsHost && User->In == Space::Host &&
                      M->findReached(User->Key, Side::Host);
          NamesIt |= NameOf(*Used) == NameOf(Kernel);
        });
  // With no name at all, it takes the information for missing.
  return NamesAny && !NamesIt;
}

bool hasCodeFor(const Module &M, GpuArch Arch) {
  return M.Build.Images.empty() ||
         llvm::any_of(M.Build.Images, [&](const GpuImage &Image) {
           return Image.serves(Arch);
         });
}

std::deque<Reached>
followDeviceImports(ArrayRef<const Module *> Units,
                    function_ref<const Module *(Name)> FindDefiner) {
  std::deque<Reached> Imported;
  DenseSet<std::pair<const Module *, Name>> Seen;
  auto Reach = [&](const Module &In, Name Key, const Reached *By, Location At) {
    const Symbol *S = In.find(Key, Side::Device);
    if (S && !In.findReached(Key, Side::Device) &&
        Seen.insert({&In, Key}).second)
      Imported.push_back({&In, S, By, At});
  };
  auto Cross = [&](const Reached &Import) {
    if (const Module *Definer = FindDefiner(Import.S->Key))
      Reach(*Definer, Import.S->Key, Import.By, Import.At);
  };
  for (const Module *M : Units)
    for (Name Key : M->Imports[1])
      Cross(*M->findReached(Key, Side::Device));
  for (size_t I = 0; I != Imported.size(); ++I) {
    const Reached &R = Imported[I];
    if (R.In->imports(*R.S, Side::Device))
      Cross(R);
    else if (R.S->hasDeviceCode())
      for (const Symbol *Variant : R.In->deviceVariants(R.S->Key))
        forEachUse(*Variant,
                   [&](Name Key, Location At) { Reach(*R.In, Key, &R, At); });
  }
  return Imported;
}

} // namespace culint
