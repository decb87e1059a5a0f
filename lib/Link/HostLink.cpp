#include "Link/HostLink.h"

#include "Link/LinkedBuild.h"

namespace culint {

HostLink::HostLink(const LinkedBuild &Build, const Target &Step, Order Taken)
    : Build(Build) {
  bool IsOneGroup = Taken == Order::Any || Step.IgnoresOrder;
  if (Step.Kind == TargetKind::Executable)
    Wanted.insert(Name("main"));
  if (Step.LinksDeviceCode)
    load(Build.deviceLink(Step));
  size_t Served = DeviceLinks.size();
  for (ArrayRef<LinkInput> Rest = Step.Inputs; !Rest.empty();) {
    ArrayRef<LinkInput> Group = IsOneGroup ? Rest
                                : Rest[0].Group == 0
                                    ? Rest.take_front()
                                    : Rest.take_while([&](const LinkInput &In) {
                                        return In.Group == Rest[0].Group;
                                      });
    for (const LinkInput &In : Group)
      take(In, In.WholeArchive);
    searchGroup(Group);
    Rest = Rest.drop_front(Group.size());
    if (IsOneGroup || Step.Inputs.size() - Rest.size() <= Step.DeviceRuntimeAt)
      Served = DeviceLinks.size();
  }
  for (const DeviceLink *Link :
       llvm::drop_begin(DeviceLinks, Step.DeviceRuntimeAt ? Served : 0))
    if (Link->RuntimeUse && Link->Step.ByNvcc)
      LacksRuntime = Link;
}

void HostLink::take(const LinkInput &In, bool IsWhole) {
  if (In.K == LinkInput::Kind::Unit)
    return load(Build.module(In.Id));
  const Target &Input = Build.Plan.Targets[In.Id];
  if (Input.isFinalLink())
    return load(Build.library(In.Id));
  if (Input.Kind == TargetKind::Archive && !IsWhole)
    return;
  if (Input.hasDeviceLink())
    load(Build.deviceLink(Input));
  if (Input.Kind != TargetKind::DeviceLink)
    for (const LinkInput &Part : Input.Inputs)
      take(Part, /*IsWhole=*/true);
}

void HostLink::load(const Module &M) {
  if (!Units.insert(&M))
    return;
  Defined.insert_range(M.Exports[0]);
  Wanted.insert_range(M.Imports[0]);
  if (M.needsDeviceLink()) {
    Sources.insert(M.Build.Source);
    Relocatable.push_back(&M);
  }
}

void HostLink::load(const DeviceLink &Link) {
  if (!Link.Units.empty())
    DeviceLinks.insert(&Link);
}

void HostLink::load(const Program &Library) {
  if (!Libraries.insert(&Library))
    return;
  for (const Module *M : Library.Members)
    for (Name Key : M->Imports[0])
      if (!Library.provides(Key, Side::Host))
        Wanted.insert(Key);
  for (const Program *Needed : Library.Libraries)
    load(*Needed);
}

bool HostLink::search(const ArchiveIndex &Archive) {
  size_t Before = Units.size() + DeviceLinks.size();
  // The list grows meanwhile, which no iterator survives.
  for (size_t I = 0; I != Wanted.size(); ++I)
    if (const Module *Member = Archive.Definers[0].lookup(Wanted[I]);
        Member && !defines(Wanted[I]))
      load(*Member);
  for (const DeviceLink *Link : Archive.DeviceLinks)
    if (llvm::any_of(Relocatable, [&](const Module *M) {
          return Link->registers(*M) && !registers(*M);
        }))
      load(*Link);
  // Other compilers' device links take only what the host's link does.
  for (const Module *Member : Archive.Relocatable)
    if (!holds(*Member) &&
        llvm::any_of(DeviceLinks, [&](const DeviceLink *Link) {
          return Link->Step.ByNvcc && Link->registers(*Member);
        }))
      load(*Member);
  return Units.size() + DeviceLinks.size() != Before;
}

void HostLink::searchGroup(ArrayRef<LinkInput> Group) {
  for (bool HasTaken = true; std::exchange(HasTaken, false);)
    for (const LinkInput &In : Group)
      if (In.K == LinkInput::Kind::Target &&
          Build.Plan.Targets[In.Id].Kind == TargetKind::Archive)
        while (search(Build.archive(In.Id)))
          HasTaken = Group.size() > 1;
}

bool HostLink::defines(Name Key) const {
  return Defined.contains(Key) ||
         llvm::any_of(Libraries, [&](const Program *Library) {
           return Library->isVisibleOutside(Key);
         });
}

/// A shared library exports both of the symbols that tie a unit to its device
/// link.
static bool isInLibrary(ArrayRef<const Program *> Libraries, const Module &M) {
  return llvm::any_of(Libraries, [&](const Program *Library) {
    return Library->contains(M) && !Library->Link.BindsOwnSymbols;
  });
}

bool HostLink::holds(const Module &M) const {
  return Sources.contains(M.Build.Source) ||
         isInLibrary(Libraries.getArrayRef(), M);
}

bool HostLink::registers(const Module &M) const {
  return llvm::any_of(
             DeviceLinks,
             [&](const DeviceLink *Link) { return Link->registers(M); }) ||
         isInLibrary(Libraries.getArrayRef(), M);
}

} // namespace culint
