#include "Link/Program.h"

#include "Link/HostLink.h"
#include "Link/LinkedBuild.h"

namespace culint {

Program::Program(const LinkedBuild &Build, TargetId Id)
    : Id(Id), Link(Build.Plan.Targets[Id]), Build(Build) {
  addInputs(Link);
  extractFromArchives();
  Imported = followDeviceImports(Members.getArrayRef(), [&](Name Key) {
    return findDefiner(Key, Side::Device);
  });
}

void Program::addInputs(const Target &T) {
  IsComplete &= T.UnknownObjects.empty();
  HasForeignLibraries |= !T.ForeignLibraries.empty();
  for (const LinkInput &In : T.Inputs) {
    if (In.K == LinkInput::Kind::Unit) {
      add(Build.module(In.Id));
      continue;
    }
    const Target &Input = Build.Plan.Targets[In.Id];
    if (Input.isFinalLink()) {
      const Program &Library = Build.library(In.Id);
      Libraries.insert(&Library);
      Libraries.insert_range(Library.Libraries);
      IsComplete &= Library.IsComplete;
      HasForeignLibraries |= Library.HasForeignLibraries;
    } else if (Input.Kind == TargetKind::Archive && !In.WholeArchive &&
               !isOpen()) {
      Archives.push_back(In.Id);
      IsComplete &= Build.archive(In.Id).IsComplete;
    } else if (Input.Kind != TargetKind::DeviceLink) {
      addInputs(Input);
    }
  }
}

void Program::add(const Module &M) {
  if (!Members.insert(&M))
    return;
  IsComplete &= M.isComplete();
  for (Side On : {Side::Host, Side::Device})
    for (Name Key : M.Exports[On == Side::Device]) {
      auto [It, IsNew] = Definers[On == Side::Device].try_emplace(Key, &M);
      if (!IsNew && isOpen() && It->second &&
          It->second->find(Key, On) != M.find(Key, On))
        It->second = nullptr;
    }
}

/// As if the archives were one group, and as if a missing device link were
/// there, so that a fault of the link does not hide the code from other rules.
void Program::extractFromArchives() {
  if (Archives.empty())
    return;
  for (HostLink All(Build, Link, HostLink::Order::Any);
       const Module *M : All.Units)
    add(*M);
  for (size_t I = 0; I != Members.size(); ++I)
    for (Side On : {Side::Host, Side::Device})
      for (Name Key : Members[I]->Imports[On == Side::Device])
        for (TargetId Archive : Archives) {
          if (provides(Key, On))
            break;
          if (const Module *Member =
                  Build.archive(Archive).Definers[On == Side::Device].lookup(
                      Key))
            add(*Member);
        }
}

void Program::forEachDeviceSymbol(
    function_ref<void(const Reached &)> Visit) const {
  for (const Module *M : Members)
    llvm::for_each(M->reached(Side::Device), Visit);
  llvm::for_each(Imported, Visit);
}

bool Program::mayWrite(Name Key) const {
  return llvm::any_of(Members, [&](const Module *M) {
    return (M->find(Key, Side::Host) || M->find(Key, Side::Device)) &&
           Build.accessesIn(*M).lookup(Key).mayBeWritten();
  });
}

Program::Uses Program::usesOf(Name Key) const {
  if (Named)
    return Named->lookup(Key);
  DenseMap<Name, Uses> &All = Named.emplace();
  for (const Module *M : Members)
    for (const Reached &R : M->reached(Side::Host)) {
      forEachUse(*R.S, [&](Name Used, Location) {
        All[Used].IsNamed |= Used != R.S->Key;
      });
      for (const Mention &Each : R.S->Code.mentions())
        if (Each.IsBound)
          All[Each.Label].IsBound = true;
        else if (Each.Op == Opcode::Call && Each.Label != R.S->Key)
          All[Each.Label].IsCalled = true;
    }
  return All.lookup(Key);
}

bool Program::isVisibleOutside(Name Key) const {
  const Module *Definer = Definers[0].lookup(Key);
  return Definer && !Definer->hides(*Definer->find(Key, Side::Host));
}

const Module *Program::findDefiner(Name Key, Side On) const {
  if (const Module *Definer = Definers[On == Side::Device].lookup(Key))
    return Definer;
  if (On == Side::Host)
    for (const Program *Library : Libraries)
      if (Library->isVisibleOutside(Key))
        return Library->Definers[0].lookup(Key);
  return nullptr;
}

bool Program::provides(Name Key, Side On) const {
  return Definers[On == Side::Device].contains(Key) || findDefiner(Key, On);
}

const Program &Program::homeOf(const Module &M) const {
  if (!contains(M))
    for (const Program *Library : Libraries)
      if (Library->contains(M))
        return *Library;
  return *this;
}

const Module *Program::definerFor(const Module &From, Name Key, Side On) const {
  const Symbol *Local = From.find(Key, On);
  if (!Local || !From.imports(*Local, On))
    return nullptr;
  const Module *Definer = homeOf(From).findDefiner(Key, On);
  if (!Definer && On == Side::Host)
    Definer = findDefiner(Key, On);
  // Whether rivals differ is a matter of their code.
  if (!Definer && isOpen())
    for (const Definition &Rival : Build.definitionsOf(Key))
      Build.Consulted.set(Rival.In->Id);
  return Definer;
}

Definition Program::resolve(const Module &From, Name Key, Side On) const {
  const Symbol *Local = From.find(Key, On);
  const Module *Definer =
      Local && Local->IsDefined ? nullptr : definerFor(From, Key, On);
  if (!Definer)
    return {&From, Local};
  Build.Consulted.set(Definer->Id);
  return {Definer, Definer->find(Key, On)};
}

} // namespace culint
