#include "Frontend/Lowering.h"
#include "clang/AST/ASTLambda.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace culint {

using namespace clang;

static bool hasThis(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method && Method->isImplicitObjectMemberFunction();
}

void Lowering::bindParameters(const FunctionDecl &F) {
  int64_t Index = 0;
  if (hasThis(F))
    This = emit({.Op = Opcode::Parameter,
                 .Type = ScalarType::pointer(),
                 .Number = Index++});
  for (const ParmVarDecl *Parameter : F.parameters()) {
    QualType Type = Parameter->getType();
    Location Where = at(Parameter->getLocation());
    Register Value =
        emit({.Op = Opcode::Parameter,
              .Type = scalarOf(Type),
              .Size = static_cast<uint32_t>(isObject(Type) ? sizeOf(Type) : 0),
              .Number = Index++,
              .Where = Where});
    Register Address = Value;
    if (!isObject(Type) && !Type->isReferenceType()) {
      Address = slot(Type, nameOf(*Parameter), Where);
      store(Address, Value, Type, {});
    }
    Bound[Parameter] = Address;
  }

  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  // To the constructors and the destructor of a closure, it is a plain object.
  if (!Method || !isLambdaCallOperator(Method))
    return;
  FieldDecl *CapturedThis = nullptr;
  Method->getParent()->getCaptureFields(Captures, CapturedThis);
  Closure = std::exchange(This, NoRegister);
  if (!CapturedThis)
    return;
  This = fieldOf(Closure, *CapturedThis, {});
  if (CapturedThis->getType()->isPointerType())
    This = load(This, CapturedThis->getType(), {});
}

void Lowering::initialiseMembers(const CXXConstructorDecl &Constructor) {
  const CXXRecordDecl &Class = *Constructor.getParent();
  for (const CXXCtorInitializer *Initialiser : Constructor.inits()) {
    const Expr *Value = Initialiser->getInit();
    if (Initialiser->isDelegatingInitializer())
      return initialise(This, Value->getType(), Value);
    if (!Initialiser->isBaseInitializer())
      continue;
    // Only the complete object knows where a virtual base is.
    if (Initialiser->isBaseVirtual())
      lower(Value);
    else
      initialise(baseOf(This, Class,
                        *Initialiser->getBaseClass()->getAsCXXRecordDecl()),
                 Value->getType(), Value);
  }

  if (Class.isDynamicClass()) {
    Location Where = at(Constructor.getLocation());
    int64_t Last = -1;
    forEachSubobject(Class, [&](const CXXRecordDecl &Part, int64_t Offset) {
      if (!Part.isDynamicClass() || std::exchange(Last, Offset) == Offset ||
          Class.isVirtuallyDerivedFrom(&Part))
        return;
      Register Table = emit({.Op = Opcode::VTable,
                             .Number = Offset,
                             .Label = Symbols.useVTable(Class),
                             .Where = Where});
      store(offset(This, Offset), Table, Context.VoidPtrTy, {});
    });
  }

  for (const CXXCtorInitializer *Initialiser : Constructor.inits()) {
    if (!Initialiser->isAnyMemberInitializer())
      continue;
    Register Object = This;
    if (const IndirectFieldDecl *Nested = Initialiser->getIndirectMember())
      for (const NamedDecl *Outer : Nested->chain().drop_back())
        Object = fieldOf(Object, *cast<FieldDecl>(Outer), {});
    initialiseField(Object, *Initialiser->getAnyMember(),
                    Initialiser->getInit());
  }
}

void Lowering::destroyMembers(const CXXDestructorDecl &Destructor) {
  const CXXRecordDecl &Class = *Destructor.getParent();
  Location Where = at(Destructor.getLocation());
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (Base.getType().isDestructedType())
      Cleanups.push_back(
          {Base.isVirtual()
               ? NoRegister
               : baseOf(This, Class, *Base.getType()->getAsCXXRecordDecl()),
           Base.getType(), Where});
  for (const FieldDecl *Field : Class.fields())
    if (!Class.isUnion() && Field->getType().isDestructedType())
      Cleanups.push_back(
          {fieldOf(This, *Field, Where), Field->getType(), Where});
}

/// The function that a lambda converts to has no body of its own.
void Lowering::forwardToLambda(const CXXMethodDecl &Invoker) {
  const FunctionDecl *Operator = Invoker.getParent()->getLambdaCallOperator();
  if (FunctionTemplateDecl *Generic =
          Operator->getDescribedFunctionTemplate()) {
    void *Position = nullptr;
    Operator = Generic->findSpecialization(
        Invoker.getTemplateSpecializationArgs()->asArray(), Position);
  }
  if (!Operator)
    return;
  std::vector<Argument> Arguments = forwardedParameters();
  if (hasThis(*Operator))
    Arguments.insert(Arguments.begin(), Argument());
  Register Value = callFunction(*Operator, Arguments, at(Invoker.getLocation()),
                                emit({.Op = Opcode::Result}));
  emit({.Op = Opcode::Return, .A = Value});
  Code.stop();
}

Body Lowering::function(const FunctionDecl &F) {
  std::vector<Name> Parameters;
  if (hasThis(F))
    Parameters.emplace_back("this");
  for (const ParmVarDecl *Parameter : F.parameters())
    Parameters.push_back(nameOf(*Parameter));
  Code = BodyBuilder(std::move(Parameters));
  Function = &F;
  bindParameters(F);

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    initialiseMembers(*Constructor);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&F))
    destroyMembers(*Destructor);
  else if (const auto *Method = dyn_cast<CXXMethodDecl>(&F);
           Method && Method->isLambdaStaticInvoker())
    forwardToLambda(*Method);
  statement(F.getBody());
  leaveScope(0);
  emit({.Op = Opcode::Return,
        .A = F.isMain() ? constant(0, Context.IntTy) : NoRegister});
  return std::move(Code).finish();
}

Body Lowering::initialiser(const VarDecl &Variable) {
  Register Address = emit({.Op = Opcode::Result});
  initialise(Address, Variable.getType(), Variable.getInit());
  emit({.Op = Opcode::Return});
  Code.stop();
  // The destructor is emitted too, but runs after all that is followed.
  Code.place(Code.newLabel(), /*MayBeJumpedTo=*/true);
  if (!Symbols.Where.isLibrary(Variable.getLocation()) &&
      spaceOf(Variable) == Space::Host)
    destroy(NoRegister, Variable.getType(), at(Variable.getLocation()));
  return std::move(Code).finish();
}

} // namespace culint
