#include "Frontend/Extract.h"

#include "Frontend/Bindings.h"
#include "Frontend/Layouts.h"
#include "Frontend/Symbols.h"
#include "Frontend/Templates.h"
#include "Models/Model.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/SetVector.h"

namespace culint {
namespace {

using namespace clang;

/// What the project's code defines outside function bodies, with what has been
/// instantiated from it.
struct Definitions {
  explicit Definitions(const Places &Where) : Where(Where) {}

  void addAll(const auto &Declarations) {
    for (const Decl *D : Declarations)
      if (!Where.isLibrary(D->getLocation()))
        add(D);
  }

  void add(const Decl *D) {
    if (!D)
      return;
    if (D->isInvalidDecl()) {
      if (const auto *F = dyn_cast<FunctionDecl>(D))
        Invalid.insert(F);
      return;
    }
    if (const auto *F = dyn_cast<FunctionDecl>(D)) {
      if (!F->isImplicit() && !F->isDeleted() && hasDefinition(*F) &&
          (F->isThisDeclarationADefinition() || F->isTemplateInstantiation()))
        Functions.insert(F);
    } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      if (!Variable->isTemplated() && Variable->hasDefinition())
        Variables.insert(Variable);
    } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
      add(Friend->getFriendDecl());
    } else if (const auto *Function = dyn_cast<FunctionTemplateDecl>(D)) {
      addTemplate(*Function);
    } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
      addTemplate(*Class);
    } else if (const auto *Template = dyn_cast<VarTemplateDecl>(D)) {
      addTemplate(*Template);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(D)) {
      if (Scopes.insert(D))
        addAll(cast<DeclContext>(D)->decls());
    }
  }

  void addTemplate(const auto &Template) {
    add(Template.getTemplatedDecl());
    if (Scopes.insert(Template.getCanonicalDecl()))
      for (const Decl *Specialisation : Template.specializations())
        add(Specialisation);
  }

  const Places &Where;
  llvm::SetVector<const FunctionDecl *> Functions;
  /// Those that Clang has given up on, such as an instance of a template with a
  /// broken declaration in its body.
  llvm::SetVector<const FunctionDecl *> Invalid;
  llvm::SetVector<const VarDecl *> Variables;
  llvm::SetVector<const Decl *> Scopes;
};

/// nvcc and GCC give an explicit instantiation of a class also the members that
/// are defined after it, and Clang only those before.
void instantiateLateMembers(Sema &Analysis, const Definitions &All) {
  for (const Decl *Scope : All.Scopes) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
    if (!Class || Class->getTemplateSpecializationKind() !=
                      TSK_ExplicitInstantiationDefinition)
      continue;
    for (CXXMethodDecl *Member : Class->methods()) {
      const FunctionDecl *Pattern = Member->getInstantiatedFromMemberFunction();
      if (!Pattern || !Pattern->isDefined() ||
          Member->getTrailingRequiresClause() ||
          !isTemplateInstantiation(Member->getTemplateSpecializationKind()) ||
          Member->getTemplateSpecializationKind() ==
              TSK_ExplicitInstantiationDefinition ||
          !Pattern->getDefinition()->isOutOfLine())
        continue;
      Member->setTemplateSpecializationKind(TSK_ExplicitInstantiationDefinition,
                                            Class->getLocation());
      // The parser is still there, for the library templates that this may
      // need.
      Analysis.TUScope = Analysis.getCurScope();
      Analysis.InstantiateFunctionDefinition(Class->getLocation(), Member,
                                             /*Recursive=*/true);
    }
  }
}

bool startsView(const FunctionDecl &F, const View &Sides) {
  if (F.isTemplated())
    return false;
  const ASTContext &Context = F.getASTContext();
  Space In = spaceOf(F);
  // The host's view decides which of the kernels are emitted.
  if (!Sides.IsHost && In == Space::Kernel)
    return F.isUsed() || !F.isTemplateInstantiation() || F.getBody();
  if (!Sides.IsHost && In == Space::Host)
    return false;
  // What nothing uses is still worth a look where the user is writing it.
  return !isDiscardableGVALinkage(Context.GetGVALinkageForFunction(&F)) ||
         F.hasAttr<ConstructorAttr>() || F.hasAttr<UsedAttr>() ||
         (!F.isTemplateInstantiation() &&
          Context.getSourceManager().isInMainFile(F.getLocation()));
}

bool startsView(const VarDecl &Variable, const View &Sides) {
  ASTContext &Context = Variable.getASTContext();
  if (spaceOf(Variable) != Space::Host)
    return Variable.isUsed() || Context.DeclMustBeEmitted(&Variable);
  const Expr *Initialiser = Variable.getInit();
  return Sides.IsHost && !(Initialiser && Initialiser->containsErrors()) &&
         Context.DeclMustBeEmitted(&Variable);
}

LineSets unusedLines(const Definitions &All, const SymbolCollector &Symbols) {
  LineSets Result;
  auto Mark = [&](const Decl &D, bool IsUnused) {
    Location Begin = Symbols.Where.at(D.getBeginLoc());
    Location End = Symbols.Where.at(D.getEndLoc());
    if (!Begin || Begin.File != End.File || End.Line < Begin.Line)
      return;
    llvm::BitVector &Lines = Result[Begin.File];
    Lines.resize(std::max<size_t>(Lines.size(), End.Line + 1));
    if (IsUnused)
      Lines.set(Begin.Line, End.Line + 1);
    else
      Lines.reset(Begin.Line, End.Line + 1);
  };
  for (const Decl *Scope : All.Scopes)
    if (isa<RecordDecl>(Scope))
      Mark(*Scope, true);
  for (const FunctionDecl *F : All.Functions)
    Mark(patternOf(*F), true);
  for (const FunctionDecl *F : Symbols.Lowered)
    Mark(F->isTemplateInstantiation() ? patternOf(*F) : *F, false);
  return Result;
}

void noteDamage(const FunctionDecl &F, StringRef Why, Location Where,
                StringRef Details, UnitFacts &Facts) {
  Name Function(patternOf(F).getQualifiedNameAsString());
  if (!llvm::is_contained(Facts.LostFunctions, Function))
    Facts.LostFunctions.push_back(Function);
  if (Facts.Analysed != Coverage::Full)
    return;
  Facts.Analysed = Coverage::InPart;
  Facts.Problem = Why.str();
  Facts.ProblemAt = Where;
  Facts.ProblemDetails = Details.str();
}

bool isInstantiated(const FunctionDecl &Template, const Definitions &All,
                    const SymbolCollector &Symbols) {
  auto IsInstance = [&](const FunctionDecl *F) {
    return !F->isTemplated() &&
           (F->isUsed() || F->getBody() ||
            F->getTemplateSpecializationKind() ==
                TSK_ExplicitInstantiationDefinition) &&
           &patternOf(*F) == &patternOf(Template);
  };
  // Where the project specialises a library's template, as with std::hash, only
  // a use leads to the instances.
  return llvm::any_of(All.Functions, IsInstance) ||
         llvm::any_of(All.Invalid, IsInstance) ||
         llvm::any_of(Symbols.Lowered, IsInstance) ||
         llvm::any_of(Symbols.Damaged, IsInstance);
}

} // namespace

void extractView(Sema &Analysis, Places &Where, View Sides,
                 ArrayRef<const Decl *> TopLevel,
                 const std::vector<const FunctionDecl *> &LibraryKernels,
                 const Unit &U, ParsedView &Into) {
  SymbolCollector Symbols(Analysis, Where, Sides);
  Symbols.Own = U.Own.get();
  useProjectModels(Symbols.Own);
  Definitions All(Where);
  All.addAll(TopLevel);
  instantiateLateMembers(Analysis, All);
  do {
    All.Scopes.clear();
    All.addAll(TopLevel);
    for (const FunctionDecl *F : All.Functions)
      if (startsView(*F, Sides))
        Symbols.use(*F);
    for (const VarDecl *Variable : All.Variables)
      if (startsView(*Variable, Sides))
        Symbols.use(*Variable);
    if (Sides.IsDevice)
      for (const FunctionDecl *Kernel : LibraryKernels)
        if (!Kernel->isTemplated() && Symbols.Library.isFollowed(*Kernel))
          Symbols.use(*Kernel);
    Symbols.describeAll();
  } while (std::exchange(Symbols.HasInstantiated, false));

  for (const LatentError &Latent : Into.Latent)
    if ((Sides.IsDevice || !runsOnlyOnDevice(*Latent.In)) &&
        (!Latent.In->isTemplated() || isInstantiated(*Latent.In, All, Symbols)))
      noteDamage(*Latent.In, Latent.Message, Latent.Where, Latent.Details,
                 Into.Facts);
  for (const FunctionDecl *F : Symbols.Damaged)
    noteDamage(*F, "it uses code that Clang does not accept",
               Where.at(F->getLocation()), "", Into.Facts);
  if (Sides.IsHost)
    Into.Facts.Templates =
        describeTemplates(All.Functions.getArrayRef(), Where);
  if (Into.DependsOnSide || !Sides.IsHost)
    Sides.Types = describeSharedTypes(All.Functions.getArrayRef(),
                                      All.Variables.getArrayRef(), Symbols);
  if (Into.DependsOnArch)
    Into.Unused = unusedLines(All, Symbols);
  if (U.TrialWords)
    Into.Facts.Bindings =
        findBindings(*U.TrialWords, All.Variables.getArrayRef(), Symbols);
  llvm::append_range(Into.Facts.OwnUsed, Symbols.OwnUsed);
  Into.Facts.Views.push_back(std::move(Sides));
}

} // namespace culint
