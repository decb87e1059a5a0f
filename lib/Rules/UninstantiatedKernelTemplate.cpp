#include "Link/HostLink.h"
#include "Link/KeptCode.h"
#include "Rules/Check.h"
#include "Rules/DeviceUses.h"
#include "Rules/MissingInstances.h"
#include "Rules/Wording.h"

namespace culint {
namespace {

using Reason = MissingInstances::Reason;

class InstantiationCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    DeviceUses(Build, P).forEachUndefined(
        [&](const Symbol &S, const Reached &Use) {
          if (S.Template && !S.IsSpecialisation)
            add(P, S, Use, Side::Device);
        });
    // What no link takes from an archive cannot fail one.
    if (P.isOpen() && !Build.usersOf(P.Id).empty())
      return;
    std::vector<const Reached *> Needs = findNeeds(P);
    std::optional<HostLink> InOrder;
    std::vector<const Reached *> Plain;
    for (const Reached *R : Needs) {
      const Symbol &S = *R->S;
      const Reached &Use = *nearestProjectUse(*R);
      if (!S.isKernel() && !launches(S.Template)) {
        Plain.push_back(R);
      } else if (P.contains(*R->In) && isMissing(P, *R->In, S)) {
        add(P, S, Use, Side::Host);
      } else if (!P.isOpen() && !P.Link.IgnoresOrder && P.isComplete() &&
                 !P.HasForeignLibraries) {
        if (!InOrder)
          InOrder.emplace(Build, P.Link, HostLink::Order::AsGiven);
        checkOrder(P, *InOrder, S, Use);
      }
    }
    for (const Reached *R : Plain)
      if (P.contains(*R->In) && P.isComplete() &&
          !P.provides(R->S->Key, Side::Host))
        addCompanion(P, *R->S);
  }

  void finish() override {
    for (const auto &[Key, Found] : Faults)
      reportUses(Found, (Key.first.str() + Key.second.str()).str());
    if (!Build.isComplete())
      return;
    for (const Target &T : Build.Plan.Targets)
      if (T.Kind == TargetKind::Archive || T.Kind == TargetKind::SharedLibrary)
        Build.forEachUnitOf(T, [&](const Module &M) {
          for (const TemplateInfo &Info : M.Facts->Templates)
            checkNeverInstantiated({&M, &Info}, T);
        });
  }

private:
  /// The instances that the host code of \p P and its libraries leaves to the
  /// linker.
  static std::vector<const Reached *> findNeeds(const Program &P) {
    std::vector<const Reached *> Needs;
    auto Add = [&](const Program &Part) {
      std::optional<DenseSet<const Reached *>> Kept;
      for (const Module *M : Part.Members)
        for (const Reached &R : M->reached(Side::Host)) {
          if (!R.S->Template || R.S->IsDefined || !M->isComplete() ||
              !nearestProjectUse(R) ||
              (&Part != &P && Part.provides(R.S->Key, Side::Host)))
            continue;
          if (Part.Link.DropsUnusedCode && !Kept)
            Kept = findKeptCode(Part);
          if (!Kept || Kept->contains(&R))
            Needs.push_back(&R);
        }
    };
    Add(P);
    for (const Program *Library : P.Libraries)
      Add(*Library);
    return Needs;
  }

  bool isKernel(const Symbol &S) const {
    return S.isKernel() || llvm::any_of(Build.definitionsOfTemplate(S.Template),
                                        [](const auto &D) {
                                          return D.Info->In == Space::Kernel;
                                        });
  }

  bool launches(Name Template, unsigned Depth = 8) const {
    return Depth != 0 &&
           llvm::any_of(
               Build.definitionsOfTemplate(Template), [&](const auto &D) {
                 return D.Info->In == Space::Kernel || D.Info->Launches ||
                        llvm::any_of(D.Info->Calls, [&](Name Called) {
                          return launches(Called, Depth - 1);
                        });
               });
  }

  /// Whether \p T, with all that it links, may define \p Key.
  bool mayDefine(const Target &T, Name Key) const {
    bool May = !T.UnknownObjects.empty();
    Build.forEachUnitOf(T, [&](const Module &M) {
      May |= !M.isComplete() || (llvm::is_contained(M.Exports[0], Key) &&
                                 !M.hides(*M.find(Key, Side::Host)));
    });
    return May || llvm::any_of(T.Inputs, [&](const LinkInput &In) {
             return In.K == LinkInput::Kind::Target &&
                    Build.Plan.Targets[In.Id].isFinalLink() &&
                    Build.library(In.Id).provides(Key, Side::Host);
           });
  }

  /// A shared library's symbols may come from what loads it.
  bool mayComeFromUser(TargetId Library, Name Key) const {
    return llvm::any_of(Build.usersOf(Library), [&](TargetId User) {
      return mayDefine(Build.Plan.Targets[User], Key) ||
             mayComeFromUser(User, Key);
    });
  }

  /// A unit whose own stubs are local still links to another's global one.
  bool mayHaveGlobalStub(const Program &P, const Symbol &S) const {
    return P.HasForeignLibraries || !P.Link.UnknownObjects.empty() ||
           llvm::any_of(Build.modules(), [&](const Module &M) {
             return M.Build.isCuda() && !M.hasLocalStub(S);
           });
  }

  bool isMissing(const Program &P, const Module &User, const Symbol &S) const {
    if (S.isKernel() && User.hasLocalStub(S) && !mayHaveGlobalStub(P, S))
      return true;
    ArrayRef<TemplateDefinition> Sources =
        Build.definitionsOfTemplate(S.Template);
    if (S.Links == Linkage::Internal)
      return true;
    // A kernel that is declared hidden must be in the same link.
    bool IsHidden =
        S.isKernel() && User.Build.HiddenKernels && !S.HasExplicitVisibility;
    if (IsHidden && &P.homeOf(*P.resolve(User, S.Key, Side::Host).In) != &P)
      return true;
    if (P.provides(S.Key, Side::Host) || !P.isComplete() ||
        (P.HasForeignLibraries && (S.IsExternTemplate || Sources.empty())))
      return false;
    if (P.isOpen())
      return Build.isComplete() && llvm::any_of(Sources, isInSourceFile) &&
             llvm::none_of(Build.definitionsOf(S.Key), [](const Definition &D) {
               return D.In->exports(*D.S, Side::Host);
             });
    return P.Link.Kind != TargetKind::SharedLibrary || IsHidden ||
           (!mayComeFromUser(P.Id, S.Key) &&
            llvm::none_of(Build.Plan.Targets, [&](const Target &T) {
              return T.ExportsSymbols && mayDefine(T, S.Key);
            }));
  }

  /// Of the definitions that \p S could be made from, one that is linked.
  TemplateDefinition sourceOf(const Program &P, const Symbol &S) const {
    auto Rank = [&](const TemplateDefinition &D) {
      return std::tuple(!D.Info->IsSpecialisation, isLinked(Build, P, *D.In),
                        P.contains(*D.In));
    };
    TemplateDefinition Best = {};
    for (const TemplateDefinition &D : Build.definitionsOfTemplate(S.Template))
      if (!Best.In || Rank(D) > Rank(Best))
        Best = D;
    return Best;
  }

  void checkOrder(const Program &P, const HostLink &InOrder, const Symbol &S,
                  const Reached &Use) {
    Definition Unread = P.resolve(*Use.In, S.Key, Side::Host);
    // A shared library may leave it to the program that loads it.
    if (InOrder.defines(S.Key) ||
        (P.Link.Kind == TargetKind::SharedLibrary &&
         (!P.contains(*Use.In) || mayComeFromUser(P.Id, S.Key))) ||
        (P.contains(*Use.In) && !InOrder.Units.contains(Use.In)) ||
        Unread.In == Use.In || !P.contains(*Unread.In))
      return;
    record({.Why = Reason::ArchiveOrder,
            .In = isKernel(S) ? Space::Kernel : Space::Host,
            .Link = &P.Link,
            .Source = sourceOf(P, S),
            .Elsewhere = Unread},
           S, Use);
  }

  void add(const Program &P, const Symbol &S, const Reached &Use, Side On) {
    MissingInstances New{.In = On == Side::Device ? S.In
                               : isKernel(S)      ? Space::Kernel
                                                  : Space::Host,
                         .Link = &P.Link,
                         .Source = sourceOf(P, S)};
    auto IsInLoader = [&](const Module &M) {
      return On == Side::Host && P.Link.Kind == TargetKind::SharedLibrary &&
             llvm::any_of(Build.usersOf(P.Id), [&](TargetId User) {
               return Build.isUnitOf(Build.Plan.Targets[User], M);
             });
    };
    for (const Definition &D : Build.definitionsOf(S.Key)) {
      bool IsOutside = !isLinked(Build, P, *D.In);
      if ((IsOutside && !IsInLoader(*D.In)) ||
          (On == Side::Host && !D.In->findReached(S.Key, On)))
        continue;
      if (D.In->discards(*D.S, On))
        New.Why = Reason::Inlined;
      else if (D.S->isKernel() && D.In->hasLocalStub(*D.S))
        New.Why = Reason::LocalStub;
      else if (IsOutside || &P.homeOf(*D.In) != &P)
        New.Why = Reason::Hidden;
      else
        continue;
      New.Elsewhere = D;
    }
    if (New.Why == Reason::NotInstantiated &&
        P.Link.Kind != TargetKind::Unlinked) {
      New.Elsewhere = findUnlinked(Build, P, S.Key, On);
      if (New.Elsewhere)
        New.Why = Reason::NotLinked;
    }
    if (const Module *Home = New.Source.In) {
      New.IsSourceLinked =
          P.isOpen() || isLinked(Build, P, *Home) || IsInLoader(*Home);
      New.WouldBeHidden =
          &P.homeOf(*Home) != &P &&
          (On == Side::Device || S.IsHidden ||
           (!S.HasExplicitVisibility &&
            ((isKernel(S) && Home->Build.HiddenKernels) ||
             llvm::is_contained(Home->Build.Flags, "-fvisibility=hidden"))));
    }
    record(std::move(New), S, Use);
  }

  void record(MissingInstances New, const Symbol &S, const Reached &Use) {
    Finding Steps;
    noteUsers(Steps, Use,
              [](const Symbol &User) { return User.Links != Linkage::Strong; });
    New.Steps = std::move(Steps.Notes);
    New.User = Use.In;
    MissingInstances &Known =
        Faults.try_emplace({S.Template, Name(keyOf(New))}, New).first->second;
    Known.Missing.try_emplace(S.Key, &S);
    if (!llvm::is_contained(Known.Uses, Use.At))
      Known.Uses.push_back(Use.At);
  }

  /// The faults of a link are that link's own, and one edit mends the others
  /// for all links.
  static std::string keyOf(const MissingInstances &Found) {
    bool IsOfLink =
        Found.Why == Reason::NotLinked || Found.Why == Reason::ArchiveOrder;
    return Found.pattern().str() +
           (IsOfLink ? Found.Link->Output + Found.Elsewhere.In->Build.Source
                     : "");
  }

  /// \p S launches nothing, so it is no finding by itself. But a fix that left
  /// it out would leave the link broken.
  void addCompanion(const Program &P, const Symbol &S) {
    TemplateDefinition Source = sourceOf(P, S);
    if (const Symbol *There =
            Source.In ? Source.In->find(S.Key, Side::Host) : nullptr;
        There && There->IsDefined && There->Links == Linkage::Strong)
      return;
    for (auto &[Key, Found] : Faults)
      if (Source.In && !Source.Info->IsSpecialisation &&
          Found.Source.In == Source.In &&
          (Found.Why == Reason::NotInstantiated ||
           Found.Why == Reason::Inlined)) {
        Found.Companions.try_emplace(S.Key, &S, Source.Info->In);
        return;
      }
  }

  void reportUses(const MissingInstances &Found, StringRef Cause) {
    std::string Message = Found.message();
    Finding &F = report(Found.pattern(), Found.Uses.front(), Message);
    F.Cause = Cause;
    F.Notes = Found.Steps;
    for (Location Use : ArrayRef(Found.Uses).drop_front().take_front(3))
      F.Notes.push_back({Use, "also used here"});
    if (Found.Source.In)
      F.Notes.push_back(
          {Found.Source.Info->Defined,
           "defined here, where " + quoted(*Found.User) + " cannot see it"});
    else
      F.Notes.push_back({Found.Missing.front().second->Where,
                         "declared here, and defined nowhere"});
    Found.advise(Build, F);
    // Each use is a fault of its own to a baseline.
    for (Location Use : ArrayRef(Found.Uses).drop_front()) {
      Finding &Other = report(Found.pattern(), Use, Message);
      Other.Cause = F.Cause;
      Other.Help = F.Help;
    }
  }

  void checkNeverInstantiated(const TemplateDefinition &D,
                              const Target &Library) {
    const TemplateInfo &Info = *D.Info;
    if (Info.IsInternal || !isInSourceFile(D) ||
        Info.Declared.File == Info.Defined.File || !launches(Info.Key) ||
        llvm::any_of(
            Build.definitionsOfTemplate(Info.Key),
            [](const auto &Each) { return Each.Info->IsInstantiated; }) ||
        llvm::any_of(Faults, [&](const auto &Each) {
          return Each.first.first == Info.Key;
        }))
      return;
    Finding &F = report("never-instantiated", Info.Defined,
                        "template " + quoted(Info.Spelling) +
                            " is never instantiated, so no user of " +
                            quoted(Library) + " can link to it");
    F.Severity = Level::Warning;
    F.Notes.push_back(
        {Info.Declared, "the header offers it here, without its definition"});
    F.Help.push_back("instantiate it explicitly in " + quoted(*D.In) +
                     " for each type that the library supports, or move the "
                     "definition into the header");
  }

  llvm::MapVector<std::pair<Name, Name>, MissingInstances> Faults;
};

constexpr StringLiteral Patterns[] = {
    "kernel",         "launcher",           "local-stub",      "hidden-kernel",
    "shared-library", "never-instantiated", "hidden-launcher", "archive-order",
    "inlined",        "device-function"};

} // namespace

extern const Rule UninstantiatedKernelTemplate = {
    "uninstantiated-kernel-template",
    Level::Error,
    "A kernel template, or a template that launches one, is used but not "
    "instantiated",
    Patterns,
    create<InstantiationCheck>,
    /*OnByDefault=*/true,
    /*IsOfLink=*/true};

} // namespace culint
