#include "Link/LinkedBuild.h"

#include "llvm/ADT/BitVector.h"

namespace culint {

DenseSet<const Module *> Portion::allModules() const {
  DenseSet<const Module *> All(Members.begin(), Members.end());
  for (const Program *Library : Libraries)
    All.insert_range(Library->Members);
  return All;
}

LinkedBuild::LinkedBuild(const Project &Plan,
                         ArrayRef<std::shared_ptr<const UnitFacts>> Facts)
    : Consulted(Plan.Units.size()), Plan(Plan), Users(Plan.Targets.size()),
      Libraries(Plan.Targets.size()), Archives(Plan.Targets.size()),
      DeviceLinks(Plan.Targets.size()), Accesses(Plan.Units.size()) {
  IsComplete = !Plan.IsPartial;
  for (auto [Id, U] : llvm::enumerate(Plan.Units)) {
    const Module &M = Modules.emplace_back(Id, U, Facts[Id]);
    IsComplete &= M.isComplete();
    for (const TemplateInfo &Info : M.Facts->Templates)
      Templates[Info.Key].push_back({&M, &Info});
    for (const View &V : M.Facts->Views)
      for (const std::shared_ptr<const Symbol> &S : V.Symbols) {
        if (!S->IsDefined || S->IsLibrary || S->Links == Linkage::Internal)
          continue;
        SmallVector<Definition, 1> &Known = Definitions[S->Key];
        if (Known.empty() || Known.back().In != &M)
          Known.push_back({&M, S.get()});
      }
  }
  for (auto [Id, T] : llvm::enumerate(Plan.Targets))
    for (const LinkInput &In : T.Inputs)
      if (In.K == LinkInput::Kind::Target && T.Kind != TargetKind::DeviceLink)
        Users[In.Id].push_back(Id);
}

void LinkedBuild::forEachUnitOf(
    const Target &T, function_ref<void(const Module &)> Visit) const {
  for (const LinkInput &In : T.Inputs) {
    if (In.K == LinkInput::Kind::Unit)
      Visit(Modules[In.Id]);
    else if (const Target &Part = Plan.Targets[In.Id];
             !Part.isFinalLink() && Part.Kind != TargetKind::DeviceLink)
      forEachUnitOf(Part, Visit);
  }
}

bool LinkedBuild::isUnitOf(const Target &T, const Module &M) const {
  bool Found = false;
  forEachUnitOf(T, [&](const Module &Each) { Found |= &Each == &M; });
  return Found;
}

void LinkedBuild::forEachProgram(
    function_ref<void(const Program &, const Portion &)> Visit) const {
  llvm::BitVector Taken(Modules.size());
  DenseSet<const Program *> Loaded;
  auto Take = [&](const Program &P) {
    Portion New;
    for (const Module *M : P.Members)
      if (!Taken.test(M->Id)) {
        Taken.set(M->Id);
        New.Members.push_back(M);
      }
    for (const Program *Library : P.Libraries)
      if (Loaded.insert(Library).second)
        New.Libraries.push_back(Library);
    Visit(P, New);
  };
  // Executables first, since they know what their libraries are given.
  for (auto [Id, T] : llvm::enumerate(Plan.Targets))
    if (T.Kind == TargetKind::Executable)
      Take(Program(*this, Id));
  for (auto [Id, T] : llvm::enumerate(Plan.Targets))
    if (T.Kind == TargetKind::SharedLibrary)
      Take(library(Id));
  for (auto [Id, T] : llvm::enumerate(Plan.Targets)) {
    bool HasRest = false;
    if (!T.isFinalLink() && T.Kind != TargetKind::DeviceLink)
      forEachUnitOf(T, [&](const Module &M) { HasRest |= !Taken[M.Id]; });
    if (HasRest)
      Take(Program(*this, Id));
  }
}

const Program &LinkedBuild::library(TargetId Id) const {
  if (!Libraries[Id])
    Libraries[Id] = std::make_unique<Program>(*this, Id);
  return *Libraries[Id];
}

const ArchiveIndex &LinkedBuild::archive(TargetId Id) const {
  if (Archives[Id])
    return *Archives[Id];
  ArchiveIndex &Index = *(Archives[Id] = std::make_unique<ArchiveIndex>());
  Index.IsComplete = Plan.Targets[Id].UnknownObjects.empty();
  forEachUnitOf(Plan.Targets[Id], [&](const Module &M) {
    Index.IsComplete &= M.isComplete();
    if (M.needsDeviceLink())
      Index.Relocatable.push_back(&M);
    for (auto [Keys, Definers] : llvm::zip_equal(M.Exports, Index.Definers))
      for (Name Key : Keys)
        Definers.try_emplace(Key, &M);
  });
  Index.DeviceLinks = deviceLinksIn(Plan.Targets[Id]);
  return Index;
}

const DeviceLink &LinkedBuild::deviceLink(const Target &Step) const {
  std::unique_ptr<DeviceLink> &Known = DeviceLinks[&Step - Plan.Targets.data()];
  if (!Known)
    Known = std::make_unique<DeviceLink>(*this, Step);
  return *Known;
}

std::vector<const DeviceLink *>
LinkedBuild::deviceLinksIn(const Target &T) const {
  llvm::SetVector<const DeviceLink *> Found;
  for (const LinkInput &In : T.Inputs)
    if (In.K == LinkInput::Kind::Target && T.Kind != TargetKind::DeviceLink &&
        !Plan.Targets[In.Id].isFinalLink())
      Found.insert_range(deviceLinksIn(Plan.Targets[In.Id]));
  if (T.hasDeviceLink() && !deviceLink(T).Units.empty())
    Found.insert(&deviceLink(T));
  return {Found.begin(), Found.end()};
}

const VariableAccesses &LinkedBuild::accessesIn(const Module &M) const {
  Consulted.set(M.Id);
  if (!Accesses[M.Id])
    Accesses[M.Id] = std::make_unique<VariableAccesses>(findAccesses(M));
  return *Accesses[M.Id];
}

ArrayRef<Definition> LinkedBuild::definitionsOf(Name Key) const {
  auto It = Definitions.find(Key);
  return It == Definitions.end() ? ArrayRef<Definition>() : It->second;
}

ArrayRef<TemplateDefinition>
LinkedBuild::definitionsOfTemplate(Name Key) const {
  auto It = Templates.find(Key);
  return It == Templates.end() ? ArrayRef<TemplateDefinition>() : It->second;
}

} // namespace culint
