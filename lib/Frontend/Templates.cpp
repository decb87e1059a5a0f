#include "Frontend/Templates.h"

#include "Frontend/Spelling.h"
#include "Models/LibraryNames.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

namespace culint {
namespace {

using namespace clang;

/// Works on templates as they are written, so what a dependent name refers to
/// is a guess. Guessing wide is safe: it only decides whether a missing
/// instantiation, which fails either way, is culint's business.
class LaunchFinder {
public:
  LaunchFinder(ArrayRef<const FunctionDecl *> Definitions, const Places &Where)
      : Where(Where) {
    for (const FunctionDecl *F : Definitions)
      if (!F->isTemplateInstantiation())
        ByName[F->getDeclName()].push_back(F);
  }

  struct Summary {
    bool Launches = false;
    SmallVector<const FunctionDecl *, 0> UndefinedTemplates;
  };

  Summary summarise(const FunctionDecl &F) {
    if (auto [It, IsNew] = Known.try_emplace(&F); !IsNew)
      return It->second;
    Summary Result;
    if (spaceOf(F) != Space::Device) {
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
        for (const CXXCtorInitializer *Initialiser : Constructor->inits())
          scan(Initialiser->getInit(), Result);
      scan(F.getBody(), Result);
    }
    return Known[&F] = Result;
  }

private:
  void scan(const Stmt *S, Summary &Into) {
    if (!S || Into.Launches)
      return;
    Into.Launches = isa<CUDAKernelCallExpr>(S);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      follow(Reference->getDecl(), Into);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      follow(Member->getMemberDecl(), Into);
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      follow(Construct->getConstructor(), Into);
    else if (const auto *Overloads = dyn_cast<OverloadExpr>(S))
      for (const NamedDecl *Candidate : Overloads->decls())
        follow(Candidate->getUnderlyingDecl(), Into);
    else if (const auto *Scoped = dyn_cast<DependentScopeDeclRefExpr>(S))
      guess(Scoped->getDeclName(), Into);
    else if (const auto *Access = dyn_cast<CXXDependentScopeMemberExpr>(S))
      guess(Access->getMember(), Into);
    else if (const auto *Call = dyn_cast<CallExpr>(S))
      guessCallOperator(*Call, Into);
    for (const Stmt *Child : S->children())
      scan(Child, Into);
  }

  void guess(DeclarationName Called, Summary &Into) {
    if (auto It = ByName.find(Called); It != ByName.end())
      for (const FunctionDecl *Candidate : It->second)
        follow(Candidate, Into);
  }

  /// `Functor<T>()(x)`.
  void guessCallOperator(const CallExpr &Call, Summary &Into) {
    const auto *Type =
        Call.getCallee()->getType()->getAs<TemplateSpecializationType>();
    const TemplateDecl *Template =
        Type ? Type->getTemplateName().getAsTemplateDecl() : nullptr;
    if (Template)
      guess(Template->getASTContext().DeclarationNames.getCXXOperatorName(
                OO_Call),
            Into);
  }

  void follow(const NamedDecl *D, Summary &Into) {
    const FunctionDecl *F = D->getAsFunction();
    if (!F || Into.Launches)
      return;
    if (spaceOf(*F) == Space::Kernel) {
      Into.Launches = true;
    } else if (isLibraryFunction(*F, Where)) {
      Into.Launches = F->getIdentifier() && mayLaunch(libraryName(*F));
    } else if (const FunctionDecl &Pattern = patternOf(*F); Pattern.getBody()) {
      Summary Inner = summarise(Pattern);
      Into.Launches = Inner.Launches;
      for (const FunctionDecl *Undefined : Inner.UndefinedTemplates)
        if (!llvm::is_contained(Into.UndefinedTemplates, Undefined))
          Into.UndefinedTemplates.push_back(Undefined);
    } else if (Pattern.isTemplated()) {
      Into.UndefinedTemplates.push_back(&Pattern);
    }
  }

  const Places &Where;
  DenseMap<DeclarationName, SmallVector<const FunctionDecl *, 1>> ByName;
  DenseMap<const FunctionDecl *, Summary> Known;
};

/// Whether a unit can see \p F's declaration and not this definition.
bool isDefinedApart(const FunctionDecl &F) {
  const SourceManager &Sources = F.getASTContext().getSourceManager();
  auto FileOf = [&](const Decl *D) {
    return Sources.getFileID(Sources.getExpansionLoc(D->getLocation()));
  };
  return !F.isInlined() && (Sources.isInMainFile(F.getLocation()) ||
                            FileOf(&F) != FileOf(F.getFirstDecl()));
}

} // namespace

std::vector<TemplateInfo>
describeTemplates(ArrayRef<const FunctionDecl *> Definitions, Places &Where) {
  DenseSet<const FunctionDecl *> Instantiated;
  for (const FunctionDecl *F : Definitions)
    if (F->getTemplateSpecializationKind() != TSK_Undeclared)
      Instantiated.insert(&patternOf(*F));

  LaunchFinder Finder(Definitions, Where);
  std::vector<TemplateInfo> Result;
  for (const FunctionDecl *F : Definitions) {
    TemplateInfo Info;
    Info.IsSpecialisation =
        F->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
    if (!Info.IsSpecialisation && (!F->isTemplated() || &patternOf(*F) != F))
      continue;
    Info.In = spaceOf(*F);
    if (Info.In != Space::Kernel) {
      LaunchFinder::Summary Found = Finder.summarise(*F);
      Info.Launches = Found.Launches;
      if (!Found.Launches)
        for (const FunctionDecl *Undefined : Found.UndefinedTemplates)
          Info.Calls.push_back(templateKey(*Undefined));
      if (!Info.Launches && Info.Calls.empty() && !isDefinedApart(*F))
        continue;
    }
    Info.Key = templateKey(*F);
    Info.Spelling = userName(patternOf(*F));
    Info.Declared = Where.over(patternOf(*F).getFirstDecl()->getLocation());
    Info.Defined = Where.over(F->getLocation());
    Info.IsInstantiated = Info.IsSpecialisation || Instantiated.contains(F);
    Info.IsInternal = !F->isExternallyVisible() || F->getAccess() == AS_private;
    Result.push_back(std::move(Info));
  }
  return Result;
}

} // namespace culint
