#include "Frontend/Symbols.h"

#include "Frontend/Lowering.h"
#include "Frontend/Signatures.h"
#include "Frontend/Spelling.h"
#include "Models/Model.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
#include "clang/Sema/Sema.h"

namespace culint {

using namespace clang;

static culint::Linkage linkageOf(GVALinkage Emitted) {
  if (Emitted == GVA_Internal)
    return Linkage::Internal;
  return isDiscardableGVALinkage(Emitted) ? Linkage::OnUse : Linkage::Strong;
}

static void describeVisibility(const NamedDecl &D, Symbol &S) {
  LinkageInfo Info = D.getLinkageAndVisibility();
  S.IsHidden = Info.getVisibility() == HiddenVisibility;
  S.HasExplicitVisibility = Info.isVisibilityExplicit();
}

static uint32_t mostThreadsOf(const FunctionDecl &F) {
  const auto *Bounds = F.getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return 0;
  std::optional<llvm::APSInt> Max =
      Bounds->getMaxThreads()->getIntegerConstantExpr(F.getASTContext());
  return Max ? Max->getLimitedValue(UINT32_MAX) : 0;
}

SymbolCollector::SymbolCollector(Sema &Analysis, Places &Where, View &Into)
    : Context(Analysis.Context), Where(Where), Library(Where),
      Analysis(Analysis), Into(Into), Architectures(Context.getSourceManager()),
      Mangler(Context.createMangleContext()) {}

SymbolCollector::~SymbolCollector() = default;

Name SymbolCollector::keyOf(const ValueDecl &D) {
  Name &Key = Keys[D.getCanonicalDecl()];
  if (!Key)
    Key = mangledName(*D.getMostRecentDecl(), *Mangler);
  return Key;
}

Name SymbolCollector::use(const ValueDecl &D) {
  Name Key = keyOf(D);
  if (Used.insert(Key).second)
    Pending.emplace_back(Key, D.getMostRecentDecl());
  return Key;
}

Name SymbolCollector::useVTable(const CXXRecordDecl &Class) {
  SmallString<128> Text;
  llvm::raw_svector_ostream OS(Text);
  Mangler->mangleCXXVTable(&Class, OS);
  Name Key(Text);
  if (Used.insert(Key).second)
    Pending.emplace_back(Key, &Class);
  return Key;
}

Name SymbolCollector::useStandIn(StringRef LibraryName, Name Spelling) {
  Name Key((LibraryName + "." + Spelling.str()).str());
  if (Used.insert(Key).second)
    Into.Symbols.push_back(
        std::make_shared<Symbol>(Symbol{.Key = Key,
                                        .Spelling = Spelling,
                                        .In = Space::HostDevice,
                                        .IsLibrary = true,
                                        .LibraryName = Name(LibraryName)}));
  return Key;
}

void SymbolCollector::describeAll() {
  for (; !Pending.empty(); Pending.pop_front()) {
    auto [Key, D] = Pending.front();
    Symbol S = isa<FunctionDecl>(D) ? describe(*cast<FunctionDecl>(D))
               : isa<VarDecl>(D)    ? describe(*cast<VarDecl>(D))
                                    : describeVTable(*cast<CXXRecordDecl>(D));
    S.Key = Key;
    Into.Symbols.push_back(std::make_shared<Symbol>(std::move(S)));
  }
}

bool SymbolCollector::wantsCode(const Symbol &S) const {
  // Without CUDA mode there is only the host.
  return (Into.IsHost && (S.hasHostCode() || !Context.getLangOpts().CUDA)) ||
         (Into.IsDevice && S.hasDeviceCode());
}

void SymbolCollector::instantiateIfPutOff(const FunctionDecl &F) {
  if (!Into.IsDevice || F.isDefined() || !F.isUsed() ||
      !isInstantiatedOnDemand(F, Where))
    return;
  // The parser is still there, for the library templates that this may need.
  Analysis.TUScope = Analysis.getCurScope();
  Analysis.InstantiateFunctionDefinition(F.getPointOfInstantiation(),
                                         const_cast<FunctionDecl *>(&F),
                                         /*Recursive=*/true);
  HasInstantiated = true;
}

Symbol SymbolCollector::describe(const FunctionDecl &F) {
  instantiateIfPutOff(F);
  const FunctionDecl *Definition = F.getDefinition();
  Symbol S;
  S.In = spaceOf(F);
  S.IsDefined = hasDefinition(F);
  S.IsLibrary = isLibraryFunction(F, Where);
  S.IsConstexpr = F.isConstexpr();
  S.IsImplicit = F.isImplicit();
  S.MaxThreads = mostThreadsOf(F);
  S.IsRoot = F.hasAttr<ConstructorAttr>() || F.hasAttr<UsedAttr>();
  S.Links = S.IsDefined ? linkageOf(Context.GetGVALinkageForFunction(
                              Definition ? Definition : &F))
            : F.isExternallyVisible() ? Linkage::Strong
                                      : Linkage::Internal;
  S.IsExternTemplate =
      F.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration;
  S.IsSpecialisation =
      F.getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
  S.IsNoInline = F.getMostRecentDecl()->hasAttr<NoInlineAttr>();
  const FunctionDecl &Written = F.isTemplateInstantiation() ? patternOf(F)
                                : Definition                ? *Definition
                                                            : *F.getFirstDecl();
  S.Where = Where.over(Written.getLocation());
  describeVisibility(F, S);

  if (S.IsLibrary) {
    describeLibraryFunction(F, *this, S);
  } else {
    if (Own && hasProjectModel(libraryName(F)))
      describeLibraryFunction(F, *this, S);
    S.Spelling = userName(F);
    if (F.getTemplateSpecializationKind() != TSK_Undeclared) {
      S.Template = templateKey(F);
      if (!S.IsDefined || S.isKernel())
        S.Instantiation = explicitInstantiation(F);
    }
  }

  if (S.IsDefined && Definition && wantsCode(S) &&
      (!S.IsLibrary || Library.isFollowed(F)) && Definition->getBody() &&
      !Definition->isInvalidDecl()) {
    Lowering Lower(*this);
    S.Code = StoredBody(Lower.function(*Definition));
    S.HasIdleAssertion = Lower.HasIdleAssertion;
    S.TestsArchitecture = Into.IsDevice && !Into.IsHost && !S.IsLibrary &&
                          S.In != Space::Host &&
                          Architectures.areIn(*Definition);
    Lowered.push_back(Definition);
    if (Lower.FoundErrors && !S.IsLibrary)
      Damaged.push_back(Definition);
  } else if (S.IsDefined && wantsCode(S) && !S.IsLibrary &&
             (Definition ? *Definition : F).isInvalidDecl()) {
    Damaged.push_back(&F);
  }
  return S;
}

Symbol SymbolCollector::describe(const VarDecl &Variable) {
  const VarDecl *Definition = Variable.getDefinition();
  if (!Definition)
    Definition = Variable.getActingDefinition();
  const VarDecl &Written = Definition ? *Definition : *Variable.getFirstDecl();
  Symbol S;
  S.Kind = SymbolKind::Variable;
  S.In = spaceOf(Variable);
  S.IsDefined = Definition;
  S.IsLibrary = Where.isLibrary(Written.getLocation());
  S.IsConstexpr = Variable.isConstexpr();
  S.Bytes = std::min<int64_t>(sizeOf(Written.getType(), Context), UINT32_MAX);
  S.IsConst = Variable.getType().isConstQualified();
  S.Links = linkageOf(Context.GetGVALinkageForVariable(&Written));
  S.Spelling = userName(Variable);
  S.Where = Where.over(Written.getLocation());
  describeVisibility(Variable, S);

  const VarDecl *Initialised = nullptr;
  const Expr *Initialiser = Variable.getAnyInitializer(Initialised);
  if (!Initialiser || Initialiser->isValueDependent() ||
      Variable.isInvalidDecl())
    return S;
  const auto *Construct = dyn_cast<CXXConstructExpr>(Initialiser);
  S.HasInitialiser =
      !Construct || Construct->getNumArgs() != 0 ||
      !(Construct->getConstructor()->isTrivial() || S.isDeviceVariable());
  S.IsRoot = S.In == Space::Host && Variable.isFileVarDecl() &&
             !Initialised->hasConstantInitialization() && S.HasInitialiser;
  if (S.In != Space::Shared && wantsCode(S))
    S.Code = StoredBody(Lowering(*this).initialiser(*Initialised));
  return S;
}

/// Wherever the host compiler puts a table, the device's is made by each unit
/// that constructs the class, and it names the same functions.
Symbol SymbolCollector::describeVTable(const CXXRecordDecl &Class) {
  Symbol S;
  S.Kind = SymbolKind::VTable;
  S.IsImplicit = true;
  S.In = Space::HostDevice;
  S.Links = Class.isExternallyVisible() ? Linkage::OnUse : Linkage::Internal;
  S.IsDefined = true;
  S.IsLibrary = Where.isLibrary(Class.getLocation());
  S.Spelling = S.IsLibrary ? Name(libraryName(Class)) : userName(Class);
  S.Where = Where.over(Class.getLocation());

  DenseMap<const CXXRecordDecl *, int64_t> Offsets;
  std::vector<const CXXMethodDecl *> Virtuals;
  forEachSubobject(Class, [&](const CXXRecordDecl &Part, int64_t Offset) {
    if (Offsets.try_emplace(&Part, Offset).second)
      llvm::copy_if(Part.methods(), std::back_inserter(Virtuals),
                    [](const CXXMethodDecl *M) { return M->isVirtual(); });
  });
  for (const CXXMethodDecl *Declared : Virtuals)
    if (const CXXMethodDecl *Final =
            Declared->getCorrespondingMethodInClass(&Class);
        Final && !Final->isPureVirtual() && !Final->isDeleted())
      S.Overrides.push_back(
          {keyOf(*Declared), use(*Final), Offsets.lookup(Final->getParent())});
  return S;
}

} // namespace culint
