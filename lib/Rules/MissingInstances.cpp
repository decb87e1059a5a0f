#include "Rules/MissingInstances.h"

#include "Rules/BuildAdvice.h"
#include "Rules/LinkAdvice.h"
#include "Rules/Wording.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace culint {
namespace {

using Reason = MissingInstances::Reason;

bool runsOnDevice(Space In) {
  return In == Space::Device || In == Space::HostDevice;
}

/// Empty if an argument cannot be named in another file. A host compiler's unit
/// does not know where \p S runs, so its template tells.
std::string instantiationOf(const Symbol &S, Space In) {
  StringRef Line = S.Instantiation.str();
  if (!Line.consume_front("template "))
    return "";
  Line.consume_front("__global__ ");
  StringRef Qualifier = In == Space::Kernel       ? "__global__ "
                        : In == Space::Device     ? "__device__ "
                        : In == Space::HostDevice ? "__host__ __device__ "
                                                  : "";
  return ("template " + Qualifier + Line).str();
}

void adviseVisibility(const MissingInstances &Found, Finding &F) {
  const Module &User = *Found.User;
  std::string Export =
      "export it, by adding this to its declaration or its class:\n"
      "__attribute__((visibility(\"default\")))";
  if (Found.In != Space::Kernel) {
    F.Help.push_back(Export);
    return;
  }
  F.Help.emplace_back(
      "launch the kernel from a plain function that is exported");
  if (Found.Elsewhere.S->IsHidden || Found.Missing.front().second->IsHidden) {
    F.Help.push_back("or link both with -cudart shared, and " + Export);
    return;
  }
  constexpr StringLiteral Flag = "-device-entity-has-hidden-visibility=false";
  F.Help.push_back(
      "or compile " + quotedList({&User, Found.Elsewhere.In}) + " with " +
      Flag.str() + ", and link both with -cudart shared" +
      linesWithFlag({&User, Found.Elsewhere.In}, Flag, /*SharesRuntime=*/true));
}

void propose(const MissingInstances &Found, Finding &F,
             ArrayRef<std::string> Lines) {
  const auto &[Home, Info] = Found.Source;
  if (Info->IsSpecialisation || Found.WouldBeHidden || !Found.IsSourceLinked ||
      Lines.size() != Found.Missing.size() + Found.Companions.size())
    return;
  Name Source(Home->Build.Source);
  F.RequestedFix = {
      .Title = "instantiate it at the end of " + quoted(*Home),
      .IsSafe = true,
      .Changes = {{.K = Change::Kind::Append,
                   .At = isInSourceFile(Found.Source) ? Info->Defined
                                                      : Location{Source},
                   .New = llvm::join(Lines, "\n")}},
  };
  llvm::append_range(F.RequestedFix->Defines, Found.Missing.keys());
  llvm::append_range(F.RequestedFix->Defines, Found.Companions.keys());
}

} // namespace

bool isInSourceFile(const TemplateDefinition &D) {
  return D.Info->Defined.File.str() == D.In->Build.Source;
}

StringRef MissingInstances::pattern() const {
  switch (Why) {
  case Reason::ArchiveOrder:
    return "archive-order";
  case Reason::Inlined:
    return "inlined";
  case Reason::LocalStub:
    return "local-stub";
  case Reason::Hidden:
    return In == Space::Kernel ? "hidden-kernel" : "hidden-launcher";
  default:
    return In == Space::Kernel                       ? "kernel"
           : runsOnDevice(In)                        ? "device-function"
           : Link->Kind == TargetKind::SharedLibrary ? "shared-library"
                                                     : "launcher";
  }
}

std::string MissingInstances::message() const {
  std::vector<std::string> Names;
  for (const auto &[Key, S] : Missing)
    Names.push_back(quoted(S->Spelling));
  bool IsOne = Names.size() == 1;
  std::string Text =
      In == Space::Kernel ? (IsOne ? "kernel " : "kernels ") + listOf(Names)
      : runsOnDevice(In)
          ? (IsOne ? "device function " : "device functions ") + listOf(Names)
          : listOf(Names) + (IsOne ? ", which launches a kernel,"
                                   : ", which launch a kernel,");
  Text += IsOne ? " is" : " are";
  if (Why == Reason::NotInstantiated)
    return Text + " used, but instantiated in no file of " +
           (Link->Kind == TargetKind::Unlinked ? "the build" : quoted(*Link));
  Text += " instantiated in " + quoted(*Elsewhere.In);
  switch (Why) {
  case Reason::NotLinked:
    return Text + ", which is not linked into " + quoted(*Link);
  case Reason::ArchiveOrder:
    return Text + ", but " + quoted(*Link) +
           " reads that archive before it takes " + quoted(*User);
  case Reason::Inlined:
    return Text + " only implicitly, so the optimiser inlines it there and "
                  "leaves nothing to link to";
  case Reason::LocalStub:
    return Text +
           ", but without -rdc a kernel template's stub is local to its file";
  default:
    return Text + ", but hidden from outside that shared library or program";
  }
}

void MissingInstances::advise(const LinkedBuild &Build, Finding &F) const {
  if (Why == Reason::Hidden)
    return adviseVisibility(*this, F);
  if (Why == Reason::ArchiveOrder)
    return F.Help.push_back(adviseOrder(Build, *Link, *User, *Elsewhere.In));
  if (Why == Reason::NotLinked)
    return F.Help.push_back(adviseLinking(Build, *Link, *Elsewhere.In));

  const Module *Home = Source.In;
  std::string Move =
      User->Build.isCuda()
          ? "move the definition into a header that " + quoted(*User) +
                " includes"
          : "launch it from a plain function in the .cu file that defines it";
  std::vector<std::string> Lines;
  for (const auto &[Key, S] : Missing)
    Lines.push_back(instantiationOf(*S, In));
  llvm::erase(Lines, "");
  if (!Home || Lines.empty()) {
    F.Help.push_back(User->Build.isCuda() || In == Space::Kernel
                         ? Move
                         : "an argument is local to " + quoted(*User) +
                               ", so compile that file with nvcc and move the "
                               "definition into a header");
    return;
  }
  for (const auto &[Key, Each] : Companions)
    Lines.push_back(instantiationOf(*Each.first, Each.second));
  llvm::erase(Lines, "");
  std::string Instantiate =
      (Source.Info->IsSpecialisation
           ? "define it, or the template and these lines, in "
           : "add this at the end of ") +
      quoted(*Home) + ":\n" + llvm::join(Lines, "\n");
  if (!IsSourceLinked)
    F.Help.push_back(adviseLinking(Build, *Link, *Home));
  std::vector<const Module *> LocalStubs;
  for (const Module *M : {User, Home})
    if (In == Space::Kernel && M->hasLocalStub(*Missing.front().second))
      LocalStubs.push_back(M);
  const Symbol *There = Home->find(Missing.front().first, Side::Host);
  bool IsThere = There && There->IsDefined && There->Links == Linkage::Strong;
  if (LocalStubs.empty()) {
    if (!IsThere) {
      F.Help.push_back(Instantiate);
      propose(*this, F, Lines);
    }
    return;
  }
  F.Help.push_back(Move);
  F.Help.push_back(
      "or compile " + quotedList(LocalStubs) +
      " with -static-global-template-stub=false" +
      linesWithFlag(LocalStubs, "-static-global-template-stub=false"));
  if (!Elsewhere && !IsThere)
    F.Help.push_back("and " + Instantiate);
}

} // namespace culint
