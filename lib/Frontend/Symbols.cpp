#include "Frontend/Symbols.h"

#include "Facts/KnownFunctions.h"
#include "Facts/ThreadFunctions.h"
#include "Frontend/Lowering.h"
#include "Frontend/Spelling.h"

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

/// The type of the elements, if \p Scope is a container.
static QualType elementTypeOf(const DeclContext *Scope) {
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
  if (!Class)
    return {};
  for (StringRef Member : {"mapped_type", "element_type"})
    for (const NamedDecl *Found :
         Class->lookup(&Class->getASTContext().Idents.get(Member)))
      if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found))
        return Alias->getUnderlyingType();
  ArrayRef<TemplateArgument> Arguments = Class->getTemplateArgs().asArray();
  return !Arguments.empty() && Arguments[0].getKind() == TemplateArgument::Type
             ? Arguments[0].getAsType()
             : QualType();
}

static ParameterShape shapeOf(QualType Parameter, QualType Element,
                              const DeclContext *Own) {
  QualType Type = Parameter.getNonReferenceType();
  if (!Element.isNull() && Parameter->isReferenceType() &&
      ASTContext::hasSameUnqualifiedType(Type, Element))
    return ElementShape;
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Class->getIdentifier() && !Element.isNull()) {
    if (Class->getName() == "initializer_list")
      return InitialiserListShape;
    const KnownFunction *Assign = findKnownFunction(
        Name(libraryName(*Class) + "::" + Class->getName().str()));
    QualType Theirs = elementTypeOf(Class);
    if (Assign && Assign->Does == Effect::ContainerAssign && !Theirs.isNull() &&
        ASTContext::hasSameUnqualifiedType(Theirs, Element))
      return Parameter->isRValueReferenceType() && Own->Equals(Class)
                 ? MovedContainerShape
                 : ContainerShape;
  }
  if (Parameter->isReferenceType())
    return ReferenceShape;
  return Type->isIntegerType() ? IntegerShape : OtherShape;
}

/// The class that is the last argument of the container that \p F is in.
static const CXXRecordDecl *allocatorOf(const FunctionDecl &F) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(F.getDeclContext());
  if (!Class)
    return nullptr;
  const TemplateArgument &Last = Class->getTemplateArgs().asArray().back();
  return Last.getKind() == TemplateArgument::Type
             ? Last.getAsType()->getAsCXXRecordDecl()
             : nullptr;
}

static bool mayUseDevice(const FunctionDecl &F) {
  if (isa<ClassTemplateSpecializationDecl>(F.getDeclContext())) {
    const CXXRecordDecl *Allocator = allocatorOf(F);
    return !Allocator ||
           (libraryName(*Allocator) != "std::allocator" &&
            libraryName(*Allocator) != "thrust::device_allocator");
  }
  return F.getTemplateSpecializationArgs() &&
         llvm::any_of(F.parameters(), [](const ParmVarDecl *Parameter) {
           std::string Type =
               Parameter->getType().getCanonicalType().getAsString();
           return StringRef(Type).contains("execution_policy") ||
                  StringRef(Type).contains("device_ptr<");
         });
}

static uint32_t mostThreadsOf(const FunctionDecl &F) {
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(F.getDeclContext());
      Class && Class->getTemplateArgs().size() != 0 &&
      Class->getTemplateArgs()[0].getKind() == TemplateArgument::Integral &&
      isThreadTile(libraryName(*Class)))
    return Class->getTemplateArgs()[0].getAsIntegral().getLimitedValue(
        UINT32_MAX);
  const auto *Bounds = F.getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return 0;
  std::optional<llvm::APSInt> Most =
      Bounds->getMaxThreads()->getIntegerConstantExpr(F.getASTContext());
  return Most ? Most->getLimitedValue(UINT32_MAX) : 0;
}

SymbolCollector::SymbolCollector(Sema &Analysis, Places &Where, View &Into)
    : Context(Analysis.Context), Where(Where), Library(Where),
      Analysis(Analysis), Into(Into), Mangler(Context.createMangleContext()) {}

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

void SymbolCollector::describeLibraryFunction(const FunctionDecl &F,
                                              Symbol &S) {
  S.Spelling = S.LibraryName = Name(libraryName(F));
  if (findKnownFunction(S.LibraryName)) {
    QualType Element = elementTypeOf(F.getDeclContext());
    S.ElementSize = Element.isNull() ? 0 : sizeOf(Element, Context);
    if (const CXXRecordDecl *Class =
            S.ElementSize ? Element->getAsCXXRecordDecl() : nullptr) {
      bool IsOwn = !Where.isLibrary(Class->getLocation());
      if (IsOwn && Class->isDynamicClass())
        S.ElementTable = useVTable(*Class);
      // A library's class of one word is a smart pointer or a number.
      S.ElementHasDefaults = !Class->hasTrivialDefaultConstructor() &&
                             (IsOwn || S.ElementSize > sizeof(void *));
    }
    std::string Shapes(isa<CXXMethodDecl>(F) && !F.isStatic(), OtherShape);
    for (const ParmVarDecl *Parameter : F.parameters())
      Shapes.push_back(
          shapeOf(Parameter->getType(), Element, F.getDeclContext()));
    S.Shapes = Name(Shapes);
    S.MayUseDevice = mayUseDevice(F);
    if (const CXXRecordDecl *Allocator = allocatorOf(F);
        Allocator && Allocator->hasDefinition() &&
        !Where.isLibrary(Allocator->getLocation()))
      for (const CXXMethodDecl *Member : Allocator->methods())
        if (Member->getIdentifier() && Member->getName() == "allocate" &&
            Member->hasBody())
          S.Allocator = use(*Member);
  }

  auto SelectsDevice = [&](const ParmVarDecl *Parameter) {
    return selectsDevice(S.LibraryName.str(),
                         Parameter->getType().getCanonicalType().getAsString());
  };
  if (!isDeviceAlgorithm(S.LibraryName.str()))
    return;
  for (auto [Index, Parameter] : llvm::enumerate(F.parameters())) {
    if (Parameter->getType()->isFunctionPointerType() &&
        llvm::any_of(F.parameters(), SelectsDevice))
      S.Overrides.push_back({{}, {}, static_cast<int64_t>(Index)});
    const CXXRecordDecl *Class = Parameter->getType()->getAsCXXRecordDecl();
    if (!Class || Where.isLibrary(Class->getLocation()) ||
        llvm::none_of(F.parameters(), SelectsDevice))
      continue;
    auto Add = [&, Index = Index](const FunctionDecl *Operator) {
      if (Operator->isUsed())
        S.Overrides.push_back(
            {{}, use(*Operator), static_cast<int64_t>(Index)});
    };
    for (const NamedDecl *Found :
         Class->lookup(Context.DeclarationNames.getCXXOperatorName(OO_Call)))
      if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Found))
        llvm::for_each(Template->specializations(), Add);
      else if (const auto *Operator = dyn_cast<FunctionDecl>(Found))
        Add(Operator);
  }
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
  S.MostThreads = mostThreadsOf(F);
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
    describeLibraryFunction(F, S);
  } else {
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
    S.Code = Lower.function(*Definition);
    Lowered.push_back(Definition);
    if (Lower.FoundErrors && !S.IsLibrary)
      Damaged.push_back(Definition);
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
    S.Code = Lowering(*this).initialiser(*Initialised);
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
