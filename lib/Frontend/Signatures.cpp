#include "Frontend/Signatures.h"

#include "Frontend/Spelling.h"
#include "Models/LibraryNames.h"
#include "Models/Model.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

namespace culint {

using namespace clang;

static QualType memberType(const ClassTemplateSpecializationDecl &Class,
                           StringRef Member) {
  for (const NamedDecl *Found :
       Class.lookup(&Class.getASTContext().Idents.get(Member)))
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(Found))
      return Alias->getUnderlyingType();
  return {};
}

/// The type of the elements, if \p Scope is a container; of a map's values.
static QualType elementTypeOf(const DeclContext *Scope) {
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
  if (!Class)
    return {};
  for (StringRef Member : {"mapped_type", "element_type"})
    if (QualType Type = memberType(*Class, Member); !Type.isNull())
      return Type;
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
      Class && Class->getIdentifier()) {
    if (Class->getName() == "initializer_list")
      return InitialiserListShape;
    ClassKind Kind = classKindOf(libraryName(*Class));
    if (Kind == ClassKind::String)
      return StringShape;
    QualType Theirs = elementTypeOf(Class);
    if (Kind == ClassKind::Container && !Element.isNull() && !Theirs.isNull() &&
        ASTContext::hasSameUnqualifiedType(Theirs, Element))
      return Parameter->isRValueReferenceType() && Own->Equals(Class)
                 ? MovedContainerShape
                 : ContainerShape;
  }
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Parameter->isReferenceType() && isa<CXXRecordDecl>(Own) &&
      libraryName(*Class) == libraryName(*cast<CXXRecordDecl>(Own)))
    return TwinShape;
  if (Parameter->isReferenceType())
    return Type->isFunctionType() ? FunctionShape : ReferenceShape;
  return Type->isIntegerType()   ? IntegerShape
         : Type->isPointerType() ? PointerShape
         : isObject(Type)        ? ObjectShape
                                 : OtherShape;
}

static bool isStatus(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  if (!Enum || Enum->enumerators().empty())
    return false;
  const EnumConstantDecl &First = **Enum->enumerator_begin();
  return First.getInitVal().isZero() &&
         First.getName().ends_with_insensitive("success");
}

/// Whether one of the project's constructors has a part in copying \p Class.
static bool copiesByOwnCode(const CXXRecordDecl *Class, const Places &Where) {
  if (!Class || !Class->hasDefinition() || Class->isTriviallyCopyable() ||
      Where.isLibrary(Class->getLocation()))
    return false;
  auto Copies = [&](const auto &Part) {
    return copiesByOwnCode(
        Part.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl(),
        Where);
  };
  return llvm::any_of(Class->ctors(),
                      [](const CXXConstructorDecl *Each) {
                        return Each->isCopyOrMoveConstructor() &&
                               Each->isUserProvided();
                      }) ||
         llvm::any_of(Class->bases(), Copies) ||
         llvm::any_of(llvm::make_pointee_range(Class->fields()), Copies);
}

/// The function to which \p S hands an allocator, a place and \p Count more
/// arguments, itself or by way of `emplace_back`.
static const FunctionDecl *findEmplacer(const Stmt *S, unsigned Count,
                                        bool MayDelegate) {
  if (!S)
    return nullptr;
  const auto *Call = dyn_cast<CallExpr>(S);
  if (const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      Callee && Callee->getIdentifier() && Callee->hasBody()) {
    if (Callee->getName() == "construct" && Call->getNumArgs() == Count + 2)
      return Callee;
    if (Callee->getName() == "emplace_back" && MayDelegate)
      return findEmplacer(Callee->getBody(), Count, /*MayDelegate=*/false);
  }
  for (const Stmt *Child : S->children())
    if (const FunctionDecl *Found = findEmplacer(Child, Count, MayDelegate))
      return Found;
  return nullptr;
}

static void describeAllocator(const ClassTemplateSpecializationDecl &Class,
                              SymbolCollector &Symbols, ContainerFacts &Into) {
  const TemplateArgument &Last = Class.getTemplateArgs().asArray().back();
  const CXXRecordDecl *Allocator = Last.getKind() == TemplateArgument::Type
                                       ? Last.getAsType()->getAsCXXRecordDecl()
                                       : nullptr;
  if (!Allocator || !Allocator->hasDefinition())
    return;
  Into.In = memoryOfAllocator(libraryName(*Allocator));
  if (Symbols.Where.isLibrary(Allocator->getLocation()))
    return;
  for (const CXXMethodDecl *Member : Allocator->methods())
    if (Member->getIdentifier() && Member->getName() == "allocate" &&
        Member->hasBody() && !Member->isStatic())
      Into.Allocator = Symbols.use(*Member);
}

static ContainerFacts describeContainer(const FunctionDecl &F, QualType Element,
                                        SymbolCollector &Symbols) {
  const auto &Class =
      *cast<ClassTemplateSpecializationDecl>(F.getDeclContext());
  const ASTContext &Context = Symbols.Context;
  ContainerFacts Facts;
  Facts.ElementSize = sizeOf(Element, Context);
  if (!memberType(Class, "mapped_type").isNull()) {
    // The pair need not have been instantiated, so its layout is worked out.
    QualType Key = memberType(Class, "key_type");
    if (Facts.ElementSize == 0 || Key.isNull() || sizeOf(Key, Context) == 0)
      return {};
    uint64_t OfValue = Context.getTypeAlignInChars(Element).getQuantity(),
             OfKey = Context.getTypeAlignInChars(Key).getQuantity();
    Facts.MappedOffset = llvm::alignTo(sizeOf(Key, Context), OfValue);
    Facts.ElementSize = llvm::alignTo(Facts.MappedOffset + Facts.ElementSize,
                                      std::max(OfValue, OfKey));
  }
  describeAllocator(Class, Symbols, Facts);
  Facts.RunsCode = Facts.In != Memory::HostHeap;
  if (Facts.MappedOffset == 0 && Facts.In != Memory::Device)
    if (const FunctionDecl *Emplacer =
            findEmplacer(F.getBody(), F.getNumParams(), /*MayDelegate=*/true))
      Facts.Emplacer = Symbols.use(*Emplacer);

  const CXXRecordDecl *Inner =
      Facts.ElementSize ? Element->getAsCXXRecordDecl() : nullptr;
  if (!Inner)
    return Facts;
  bool IsOwn = !Symbols.Where.isLibrary(Inner->getLocation());
  // A library's class of one word is a smart pointer or a number.
  Facts.HasDefaults = !Inner->hasTrivialDefaultConstructor() &&
                      (IsOwn || sizeOf(Element, Context) > PointerSize);
  Facts.CopiesBytes = !copiesByOwnCode(Inner, Symbols.Where);
  Facts.RunsCode |= F.hasBody() && !Inner->isTriviallyCopyable();
  for (const CXXConstructorDecl *Each : Inner->ctors())
    if (IsOwn && Facts.HasDefaults && Facts.In != Memory::Device &&
        Each->getNumParams() == 0 && Each->isUsed() && Each->hasBody())
      Facts.DefaultConstructor = Symbols.use(*Each);
  return Facts;
}

static void describeTemplateArguments(const FunctionDecl &F, Signature &Into) {
  ArrayRef<TemplateArgument> OfClass, Own;
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(F.getDeclContext()))
    OfClass = Class->getTemplateArgs().asArray();
  if (const TemplateArgumentList *List = F.getTemplateSpecializationArgs())
    Own = List->asArray();
  auto IsNumber = [](const TemplateArgument &Each) {
    return Each.getKind() == TemplateArgument::Integral;
  };
  if (!OfClass.empty() && IsNumber(OfClass[0]))
    Into.ClassNumber = OfClass[0].getAsIntegral().getLimitedValue(UINT32_MAX);
  if (const TemplateArgument *Number = llvm::find_if(Own, IsNumber);
      Number != Own.end())
    Into.FunctionNumber = Number->getAsIntegral().getLimitedValue(UINT32_MAX);

  ArrayRef<TemplateArgument> First = OfClass.empty() ? Own : OfClass;
  if (First.empty() || First[0].getKind() != TemplateArgument::Type)
    return;
  QualType Type = First[0].getAsType();
  while (Type->isPointerType())
    Type = Type->getPointeeType();
  if (!Type->isArrayType() && !Type->isVoidType())
    Into.TypeSize = sizeOf(Type, F.getASTContext());
}

static void describeParameters(const FunctionDecl &F, SymbolCollector &Symbols,
                               Signature &Into) {
  QualType Element = elementTypeOf(F.getDeclContext());
  if (!Element.isNull())
    Into.Container = describeContainer(F, Element, Symbols);
  std::string Shapes;
  if (isa<CXXMethodDecl>(F) && !F.isStatic()) {
    Shapes.push_back(OtherShape);
    Into.Parameters.push_back(ScalarType::pointer());
    Into.PointeeSizes.push_back(0);
  }
  for (const ParmVarDecl *Parameter : F.parameters()) {
    QualType Type = Parameter->getType();
    Shapes.push_back(shapeOf(Type, Element, F.getDeclContext()));
    Into.Parameters.push_back(scalarTypeOf(Type, Symbols.Context));
    Into.PointeeSizes.push_back(
        Type->isPointerType() && !Type->isVoidPointerType()
            ? sizeOf(Type->getPointeeType(), Symbols.Context)
            : 0);
    if (F.getTemplateSpecializationArgs() && !isa<CXXMethodDecl>(F)) {
      std::string Text = Type.getCanonicalType().getAsString();
      Into.MayUseDevice |= StringRef(Text).contains("execution_policy") ||
                           StringRef(Text).contains("device_ptr<");
    }
  }
  Into.Shapes = Name(Shapes);
  Into.Result = scalarTypeOf(F.getReturnType(), Symbols.Context);
  Into.ReturnsObject = isObject(F.getReturnType());
  if (const CXXRecordDecl *First =
          F.param_empty()
              ? nullptr
              : F.getParamDecl(0)->getType()->getPointeeCXXRecordDecl();
      First && First->isCompleteDefinition() && !First->isInvalidDecl() &&
      !First->isDependentType() && F.getDeclContext()->isTranslationUnit())
    Into.FirstPointeeSize =
        Symbols.Context.getASTRecordLayout(First).getSize().getQuantity();
  if (Into.ReturnsObject)
    Into.ResultSize = sizeOf(F.getReturnType(), Symbols.Context);
  describeTemplateArguments(F, Into);
}

/// Adds what can be called in an argument of \p Type: the argument itself, or a
/// part of a library's class, as with a transform iterator.
static void findFunctors(QualType Type, Functor At, SymbolCollector &Symbols,
                         std::vector<Functor> &Into) {
  if (Type->isFunctionPointerType())
    return Into.push_back(At);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isInvalidDecl())
    return;
  ASTContext &Context = Symbols.Context;
  if (Symbols.Where.isLibrary(Class->getLocation())) {
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
    auto Within = [&](int64_t Offset) {
      return Functor{At.Argument, At.Offset + Offset, /*IsPart=*/true};
    };
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
          Part && !Base.isVirtual())
        findFunctors(Base.getType(),
                     Within(Layout.getBaseClassOffset(Part).getQuantity()),
                     Symbols, Into);
    for (const FieldDecl *Field : Class->fields())
      findFunctors(Field->getType(), Within(Context.getFieldOffset(Field) / 8),
                   Symbols, Into);
    return;
  }
  auto Add = [&](const FunctionDecl *Operator) {
    if (!Operator->isUsed())
      return;
    At.Operator = Symbols.use(*Operator);
    At.Size = sizeOf(Type, Context);
    Into.push_back(At);
  };
  for (const NamedDecl *Found :
       Class->lookup(Context.DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Found))
      llvm::for_each(Template->specializations(), Add);
    else if (const auto *Operator = dyn_cast<FunctionDecl>(Found))
      Add(Operator);
}

void describeLibraryFunction(const FunctionDecl &F, SymbolCollector &Symbols,
                             Symbol &Into) {
  Into.Spelling = Into.LibraryName = Name(libraryName(F));
  StringRef Own = Into.LibraryName.str();
  Into.Declared.ReturnsStatus = isStatus(F.getReturnType());
  if (llvm::any_of(modelsOf(Into.LibraryName),
                   [](const Model *Each) { return !Each->Effects.empty(); }))
    describeParameters(F, Symbols, Into.Declared);

  if (!isDeviceAlgorithm(Own) ||
      llvm::none_of(F.parameters(), [&](const ParmVarDecl *Parameter) {
        return selectsDevice(
            Own, Parameter->getType().getCanonicalType().getAsString());
      }))
    return;
  for (auto [Index, Parameter] : llvm::enumerate(F.parameters()))
    findFunctors(Parameter->getType(), {static_cast<uint32_t>(Index)}, Symbols,
                 Into.Functors);
}

} // namespace culint
