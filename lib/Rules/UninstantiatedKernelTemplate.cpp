#include "Rules/BuildAdvice.h"
#include "Rules/Check.h"
#include "Rules/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/MapVector.h"

namespace culint {
namespace {

bool isInSourceFile(const TemplateDefinition &D) {
  return D.Info->Defined.File.str() == D.In->Build.Source;
}

class InstantiationCheck : public Check {
public:
  using Check::Check;

  void checkProgram(const Program &P) override {
    // What no link takes from an archive cannot fail one.
    if (P.isOpen() && !Build.usersOf(P.Id).empty())
      return;
    for (const Module *M : P.Members)
      for (const Reached &R : M->reached(Side::Host))
        if (R.S->Template && !R.S->IsDefined && M->isComplete())
          if (const Reached *Use = nearestProjectUse(R);
              Use && isMissing(P, *M, *R.S))
            add(P, *R.S, *Use);
  }

  void finish() override {
    for (const auto &[Key, Found] : Faults)
      reportUses(Found);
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
  /// The uses of one template that fail in one way.
  struct Fault {
    StringRef Pattern;
    const Target *Link = nullptr;
    llvm::MapVector<Name, const Symbol *> Missing;
    SmallVector<const Reached *, 2> Uses;
    TemplateDefinition Source = {};
    /// An instantiation that the link cannot use.
    Definition Elsewhere;
    /// Source is in a shared library that would keep an instantiation to
    /// itself.
    bool WouldBeHidden = false;
  };

  bool isKernel(const Symbol &S) const {
    return S.isKernel() ||
           llvm::any_of(Build.definitionsOfTemplate(S.Template),
                        [](const auto &D) { return D.Info->IsKernel; });
  }

  bool launches(Name Template, unsigned Depth = 8) const {
    return Depth != 0 &&
           llvm::any_of(Build.definitionsOfTemplate(Template),
                        [&](const auto &D) {
                          return D.Info->IsKernel || D.Info->Launches ||
                                 llvm::any_of(D.Info->Calls, [&](Name Called) {
                                   return launches(Called, Depth - 1);
                                 });
                        });
  }

  /// Whether \p T, with all that it links, may define \p Key.
  bool mayDefine(const Target &T, Name Key) const {
    bool May = !T.UnknownObjects.empty();
    Build.forEachUnitOf(T, [&](const Module &M) {
      May |= !M.isComplete() || llvm::is_contained(M.Exports[0], Key);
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

  bool isMissing(const Program &P, const Module &User, const Symbol &S) const {
    if (S.isKernel() && User.Build.StaticTemplateStubs)
      return true;
    ArrayRef<TemplateDefinition> Sources =
        Build.definitionsOfTemplate(S.Template);
    if (!S.isKernel() && !launches(S.Template))
      return false;
    if (S.Links == Linkage::Internal)
      return true;
    // A kernel that is declared hidden must be in the same link.
    if (S.isKernel() && User.Build.HiddenKernels && !S.HasExplicitVisibility &&
        &P.homeOf(*P.resolve(User, S.Key, Side::Host).In) != &P)
      return true;
    if (P.provides(S.Key, Side::Host) || !P.isComplete() ||
        (P.HasForeignLibraries && (S.IsExternTemplate || Sources.empty())))
      return false;
    if (P.isOpen())
      return Build.isComplete() && llvm::any_of(Sources, isInSourceFile) &&
             llvm::none_of(Build.definitionsOf(S.Key), [](const Definition &D) {
               return D.In->exports(*D.S, Side::Host);
             });
    // A launcher that its library does not export is another kind of fault.
    if (!isKernel(S) &&
        llvm::any_of(Build.definitionsOf(S.Key), [&](const Definition &D) {
          return D.S->IsHidden && &P.homeOf(*D.In) != &P;
        }))
      return false;
    return P.Link.Kind != TargetKind::SharedLibrary ||
           (!mayComeFromUser(P.Id, S.Key) &&
            llvm::none_of(Build.Plan.Targets, [&](const Target &T) {
              return T.ExportsSymbols && mayDefine(T, S.Key);
            }));
  }

  void add(const Program &P, const Symbol &S, const Reached &Use) {
    auto IsLinked = [&](const Module *M) {
      return P.homeOf(*M).contains(*M) || Build.isUnitOf(P.Link, *M);
    };
    Fault New{.Link = &P.Link};
    for (const TemplateDefinition &D : Build.definitionsOfTemplate(S.Template))
      if (!New.Source.In ||
          (New.Source.Info->IsSpecialisation && !D.Info->IsSpecialisation) ||
          (!IsLinked(New.Source.In) && IsLinked(D.In)))
        New.Source = D;
    for (const Definition &D : Build.definitionsOf(S.Key))
      if (IsLinked(D.In))
        New.Elsewhere = D;

    if (!isKernel(S))
      New.Pattern = P.Link.Kind == TargetKind::SharedLibrary ? "shared-library"
                                                             : "launcher";
    else if (!New.Elsewhere)
      New.Pattern = "kernel";
    else
      New.Pattern = New.Elsewhere.In->Build.StaticTemplateStubs ||
                            Use.In->Build.StaticTemplateStubs
                        ? "local-stub"
                        : "hidden-kernel";
    if (const Module *Home = New.Source.In; Home && &P.homeOf(*Home) != &P)
      New.WouldBeHidden =
          S.IsHidden || (isKernel(S) && Home->Build.HiddenKernels) ||
          llvm::is_contained(Home->Build.Flags, "-fvisibility=hidden");
    if (New.Source.In && !IsLinked(New.Source.In) && !P.isOpen())
      Unlinked.insert(S.Template);

    Fault &Known =
        Faults.try_emplace({S.Template, New.Pattern}, New).first->second;
    Known.Missing.try_emplace(S.Key, &S);
    if (llvm::none_of(Known.Uses, [&](const Reached *Other) {
          return Other->At == Use.At;
        }))
      Known.Uses.push_back(&Use);
  }

  void reportUses(const Fault &Found) {
    const Reached &First = *Found.Uses.front();
    std::vector<std::string> Names;
    for (const auto &[Key, S] : Found.Missing)
      Names.push_back(quoted(S->Spelling));
    bool IsOne = Names.size() == 1;
    std::string Message =
        isKernel(*Found.Missing.front().second)
            ? (IsOne ? "kernel " : "kernels ") + listOf(Names)
            : listOf(Names) + (IsOne ? ", which launches a kernel,"
                                     : ", which launch a kernel,");
    Message += IsOne ? " is" : " are";
    if (Found.Elsewhere && Found.Pattern == "local-stub")
      Message +=
          " instantiated in " + quoted(*Found.Elsewhere.In) +
          ", but without -rdc a kernel template's stub is local to its file";
    else if (Found.Elsewhere && Found.Pattern == "hidden-kernel")
      Message += " instantiated in " + quoted(*Found.Elsewhere.In) +
                 ", but hidden from outside that shared library";
    else if (Found.Link->Kind == TargetKind::Unlinked)
      Message += " used, but instantiated in no file of the build";
    else
      Message += " used, but instantiated in no file of " + quoted(*Found.Link);

    Finding &F = report(Found.Pattern, First.At, Message);
    F.Cause =
        (Found.Missing.front().second->Template.str() + Found.Pattern).str();
    noteUsers(F, First,
              [](const Symbol &User) { return User.Links != Linkage::Strong; });
    for (const Reached *Use : ArrayRef(Found.Uses).drop_front().take_front(3))
      F.Notes.push_back({Use->At, "also used here"});
    if (Found.Source.In)
      F.Notes.push_back(
          {Found.Source.Info->Defined,
           "defined here, where " + quoted(*First.In) + " cannot see it"});
    else
      F.Notes.push_back({Found.Missing.front().second->Where,
                         "declared here, and defined nowhere"});
    advise(F, Found);
    // Each use is a fault of its own to a baseline.
    for (const Reached *Use : ArrayRef(Found.Uses).drop_front()) {
      Finding &Other = report(Found.Pattern, Use->At, Message);
      Other.Cause = F.Cause;
      Other.Help = F.Help;
    }
  }

  void advise(Finding &F, const Fault &Found) const {
    const Symbol &S = *Found.Missing.front().second;
    const Module &User = *Found.Uses.front()->In;
    const Module *Home = Found.Source.In;
    std::string Move =
        User.Build.isCuda()
            ? "move the definition into a header that " + quoted(User) +
                  " includes"
            : "launch it from a plain function in the .cu file that defines it";
    if (Found.Pattern == "hidden-kernel") {
      F.Help.emplace_back(
          "launch the kernel from a plain function that the library exports");
      F.Help.push_back(
          "or compile " + quotedList({&User, Found.Elsewhere.In}) +
          " with -device-entity-has-hidden-visibility=false, and link both "
          "with -cudart shared" +
          linesWithFlag({&User, Found.Elsewhere.In},
                        "-device-entity-has-hidden-visibility=false",
                        /*SharesRuntime=*/true));
      return;
    }
    std::vector<const Module *> LocalStubs;
    for (const Module *M : {&User, Home})
      if (M && M->Build.StaticTemplateStubs && isKernel(S))
        LocalStubs.push_back(M);
    std::string Lines;
    for (const auto &[Key, Each] : Found.Missing)
      if (StringRef Line = Each->Instantiation.str();
          Line.consume_front("template "))
        // A host compiler's unit does not know a kernel from a function.
        Lines +=
            ("\ntemplate " +
             Twine(isKernel(S) && !S.isKernel() ? "__global__ " : "") + Line)
                .str();

    if (!Home || Lines.empty()) {
      F.Help.push_back(
          User.Build.isCuda() || isKernel(S)
              ? Move
              : "an argument is local to " + quoted(User) +
                    ", so compile that file with nvcc and move the "
                    "definition into a header");
      return;
    }
    std::string Instantiate =
        (Found.Source.Info->IsSpecialisation
             ? "define it, or the template and these lines, in "
             : "add this at the end of ") +
        quoted(*Home) + ":" + Lines;
    if (Unlinked.contains(S.Template))
      F.Help.push_back("link " + quoted(*Home) + " into " +
                       quoted(*Found.Link));
    if (LocalStubs.empty()) {
      if (!Unlinked.contains(S.Template) ||
          !Home->findReached(S.Key, Side::Host))
        F.Help.push_back(Instantiate);
      proposeInstantiation(F, Found, StringRef(Lines).drop_front());
      return;
    }
    F.Help.push_back(Move);
    F.Help.push_back(
        "or compile " + quotedList(LocalStubs) +
        " with -static-global-template-stub=false" +
        linesWithFlag(LocalStubs, "-static-global-template-stub=false"));
    if (!Found.Elsewhere)
      F.Help.push_back("and " + Instantiate);
  }

  void proposeInstantiation(Finding &F, const Fault &Found,
                            StringRef Lines) const {
    const auto &[Home, Info] = Found.Source;
    if (Info->IsSpecialisation || Found.Elsewhere || Found.WouldBeHidden ||
        Unlinked.contains(Info->Key) ||
        Lines.count('\n') + 1 != Found.Missing.size())
      return;
    Name Source(Home->Build.Source);
    F.Proposal = {
        .Title = "instantiate it at the end of " + quoted(*Home),
        .IsSafe = true,
        .Changes = {{.K = Change::Kind::Append,
                     .At = isInSourceFile(Found.Source) ? Info->Defined
                                                        : Location{Source},
                     .New = Lines.str()}},
    };
    for (Name Key : Found.Missing.keys())
      F.Proposal->Defines.push_back(Key);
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

  llvm::MapVector<std::pair<Name, StringRef>, Fault> Faults;
  /// The templates whose definition is in no unit of the link that needs it.
  DenseSet<Name> Unlinked;
};

constexpr StringLiteral Patterns[] = {"kernel",         "launcher",
                                      "local-stub",     "hidden-kernel",
                                      "shared-library", "never-instantiated"};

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
