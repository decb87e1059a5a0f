#include "Frontend/Declarations.h"

#include "Frontend/Dialect.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

namespace culint {

using namespace clang;

bool isAnnotated(const Decl &D, StringRef Word) {
  for (const Decl *Each : D.redecls())
    for (const auto *Attribute : Each->specific_attrs<AnnotateAttr>())
      if (StringRef Text = Attribute->getAnnotation();
          Text.consume_front(AnnotationPrefix) && Text == Word)
        return true;
  return false;
}

const FunctionDecl &patternOf(const FunctionDecl &F) {
  const FunctionDecl *Pattern = &F;
  if (const FunctionTemplateDecl *Template = F.getPrimaryTemplate()) {
    while (const auto *From = Template->getInstantiatedFromMemberTemplate())
      Template = From;
    Pattern = Template->getTemplatedDecl();
  }
  while (const FunctionDecl *From =
             Pattern->getInstantiatedFromMemberFunction())
    Pattern = From;
  const FunctionDecl *Definition = Pattern->getDefinition();
  return Definition ? *Definition : *Pattern;
}

Space spaceOf(const FunctionDecl &F) {
  if (F.getMostRecentDecl()->hasAttr<CUDAGlobalAttr>())
    return Space::Kernel;
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Method && Method->isLambdaStaticInvoker())
    return spaceOf(*Method->getParent()->getLambdaCallOperator());
  auto Says = [&](StringRef Word) {
    return isAnnotated(F, Word) ||
           (F.isTemplateInstantiation() && isAnnotated(patternOf(F), Word));
  };
  if (Says("device"))
    return Says("host") ? Space::HostDevice : Space::Device;
  if (Says("host"))
    return Space::Host;
  if (Method && Method == Method->getParent()->getLambdaCallOperator()) {
    // A lambda runs where the function around it does.
    const auto *Outer = dyn_cast_or_null<FunctionDecl>(
        Method->getParent()->getParentFunctionOrMethod());
    Space Around = Outer ? spaceOf(*Outer) : Space::Host;
    return Around == Space::Kernel ? Space::Device : Around;
  }
  if (Method && Method->getParent()->isLambda() && F.getPrimaryTemplate() &&
      F.getOverloadedOperator() == OO_Call)
    return spaceOf(*Method->getParent()->getLambdaCallOperator());
  bool IsGenerated = F.isImplicit() || F.getFirstDecl()->isDefaulted();
  return IsGenerated ? Space::HostDevice : Space::Host;
}

Space spaceOf(const VarDecl &Variable) {
  const VarDecl *Pattern = Variable.getTemplateInstantiationPattern();
  auto Says = [&](StringRef Word) {
    return isAnnotated(Variable, Word) ||
           (Pattern && isAnnotated(*Pattern, Word));
  };
  if (Says("shared"))
    return Space::Shared;
  if (Says("managed"))
    return Space::Managed;
  if (Says("constant"))
    return Space::Constant;
  if (Says("device"))
    return Space::Device;
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  Space Around =
      Owner && Variable.isStaticLocal() ? spaceOf(*Owner) : Space::Host;
  return Around == Space::Device || Around == Space::Kernel ? Space::Device
                                                            : Space::Host;
}

bool hasDefinition(const FunctionDecl &F) {
  if (F.getTemplateSpecializationKind() ==
          TSK_ExplicitInstantiationDeclaration &&
      !patternOf(F).isInlined())
    return false;
  if (const FunctionDecl *Found = nullptr;
      F.isDefined(Found, /*CheckForPendingFriendDefinition=*/true))
    return true;
  const FunctionDecl *Pattern = F.isTemplateInstantiation()
                                    ? F.getTemplateInstantiationPattern()
                                    : nullptr;
  return F.isImplicit() ? isa<CXXMethodDecl>(F)
                        : Pattern && Pattern->isDefined();
}

bool isLibraryFunction(const FunctionDecl &F, const Places &Where) {
  // An explicit instantiation does not make a library's code the project's.
  const FunctionDecl &Source = F.isTemplateInstantiation() ? patternOf(F) : F;
  if (const FunctionDecl *Definition = Source.getDefinition())
    return Where.isLibrary(Definition->getLocation());
  return F.getBuiltinID() ||
         Where.isLibrary(Source.getFirstDecl()->getLocation());
}

int64_t sizeOf(QualType Type, const ASTContext &Context) {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  if (Type->isDependentType() || Type->isIncompleteType() ||
      Type->isUndeducedType() || Type->isPlaceholderType() ||
      Type->isFunctionType() || !Type->isConstantSizeType())
    return 0;
  const RecordDecl *Record =
      Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Record && Record->isInvalidDecl()
             ? 0
             : Context.getTypeSizeInChars(Type).getQuantity();
}

static void forEachFixedSubobject(
    const CXXRecordDecl &Class, int64_t Offset,
    function_ref<void(const CXXRecordDecl &, int64_t)> Visit) {
  Visit(Class, Offset);
  const ASTRecordLayout &Layout =
      Class.getASTContext().getASTRecordLayout(&Class);
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const auto *Inner = Base.getType()->getAsCXXRecordDecl();
        !Base.isVirtual())
      forEachFixedSubobject(
          *Inner, Offset + Layout.getBaseClassOffset(Inner).getQuantity(),
          Visit);
}

ScalarType scalarTypeOf(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || Type->isDependentType())
    return {};
  if (Type->isPointerOrReferenceType() || Type->isNullPtrType() ||
      Type->isMemberFunctionPointerType())
    return ScalarType::pointer();
  if (Type->isBooleanType())
    return ScalarType::boolean();
  int64_t Bits = 8 * sizeOf(Type, Context);
  if (Type->isRealFloatingType() && (Bits == 32 || Bits == 64))
    return ScalarType::floating(Bits);
  if (Type->isIntegralOrEnumerationType() && Bits != 0 && Bits <= 64)
    return ScalarType::integer(Bits, Type->isSignedIntegerOrEnumerationType());
  return {};
}

void forEachSubobject(
    const CXXRecordDecl &Class,
    function_ref<void(const CXXRecordDecl &, int64_t)> Visit) {
  if (Class.isInvalidDecl())
    return;
  forEachFixedSubobject(Class, 0, Visit);
  const ASTRecordLayout &Layout =
      Class.getASTContext().getASTRecordLayout(&Class);
  for (const CXXBaseSpecifier &Base : Class.vbases()) {
    const auto *Inner = Base.getType()->getAsCXXRecordDecl();
    forEachFixedSubobject(
        *Inner, Layout.getVBaseClassOffset(Inner).getQuantity(), Visit);
  }
}

} // namespace culint
