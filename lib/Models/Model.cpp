#include "Models/Model.h"

#include "Models/NamePatterns.h"
#include "Models/Tensors.h"

namespace culint {

const Expression *Effect::find(Operand Which) const {
  for (const auto &[Key, Given] : Operands)
    if (Key == Which)
      return &Given;
  return nullptr;
}

bool Model::has(Primitive Does) const {
  return llvm::any_of(Effects,
                      [&](const Effect &Each) { return Each.Does == Does; });
}

std::optional<uint32_t> Model::parameterOf(const Effect &Own,
                                           Operand Which) const {
  const Expression *Given = Own.find(Which);
  auto It = Given && Given->K == Expression::Kind::Word
                ? llvm::find(Parameters, Given->Word)
                : Parameters.end();
  return It == Parameters.end()
             ? std::nullopt
             : std::optional<uint32_t>(It - Parameters.begin());
}

const ModelLibrary &builtinModels() {
  static const ModelLibrary All = [] {
    ModelLibrary Read;
#define EMBEDDED_FILE(File, Text) llvm::cantFail(readModels(Text, File, Read));
#include "ModelFiles.inc"
#undef EMBEDDED_FILE
    return Read;
  }();
  return All;
}

namespace {

/// By pattern, without its `*`.
struct PatternIndex {
  explicit PatternIndex(const ModelLibrary &From) {
    for (const Model &Each : From.Models)
      for (StringRef Pattern : Each.Names)
        (Pattern.consume_back("*") ? Prefixes : Exact)[Pattern].push_back(
            &Each);
  }

  StringMap<std::vector<const Model *>> Exact, Prefixes;

  void addMatches(StringRef Plain, std::vector<const Model *> &Into) const {
    llvm::append_range(Into, Exact.lookup(Plain));
    if (StringRef Rest = Plain; Rest.consume_front("__builtin_"))
      llvm::append_range(Into, Exact.lookup(Rest));
    for (; !Plain.empty(); Plain = Plain.drop_back())
      llvm::append_range(Into, Prefixes.lookup(Plain));
  }
};

/// The models of the settings that are in use, and the lookups since.
struct ModelsInUse {
  std::array<std::string, 2> Lists;
  ModelLibrary Own;
  PatternIndex OwnIndex{Own};
  DenseMap<Name, std::vector<const Model *>> Found;
};

} // namespace

static ModelsInUse &inUse() {
  static ModelsInUse Current;
  return Current;
}

void useProjectModels(const OwnFunctions *Own) {
  std::array<std::string, 2> Lists;
  if (Own)
    Lists = {Own->Models, modelsOfTensors(Own->Tensors)};
  ModelsInUse &Current = inUse();
  if (Lists == Current.Lists)
    return;
  Current.Lists = Lists;
  Current.Found.clear();
  Current.Own = ModelLibrary();
  for (const std::string &Each : Lists)
    if (!Each.empty())
      llvm::cantFail(readProjectModels(Each, "settings", Current.Own));
  Current.OwnIndex = PatternIndex(Current.Own);
}

bool hasProjectModel(StringRef QualifiedName) {
  std::vector<const Model *> All;
  inUse().OwnIndex.addMatches(QualifiedName, All);
  return !All.empty();
}

ArrayRef<const Model *> modelsOf(Name LibraryName) {
  static const PatternIndex Builtin(builtinModels());
  auto [It, IsNew] = inUse().Found.try_emplace(LibraryName);
  if (IsNew && LibraryName) {
    inUse().OwnIndex.addMatches(LibraryName.str(), It->second);
    inUse().OwnIndex.addMatches(plainName(LibraryName.str()), It->second);
    Builtin.addMatches(plainName(LibraryName.str()), It->second);
  }
  return It->second;
}

const Model *findModel(const Symbol &Function) {
  const Signature &Own = Function.Declared;
  for (const Model *Each : modelsOf(Function.LibraryName)) {
    bool Fits =
        Each->Arity.value_or(Own.Parameters.size()) == Own.Parameters.size() &&
        Each->Shapes.size() <= Own.Parameters.size();
    for (auto [Index, Shape] : llvm::enumerate(Each->Shapes))
      Fits &= Shape == OtherShape || Shape == Own.shapeOf(Index) ||
              (Shape == ReferenceShape && Own.shapeOf(Index) == TwinShape);
    if (Fits)
      return Each;
  }
  return nullptr;
}

ClassKind classKindOf(StringRef LibraryName) {
  return builtinModels().Classes.lookup(LibraryName);
}

Memory memoryOfAllocator(StringRef LibraryName) {
  return builtinModels().Allocators.lookup(LibraryName);
}

const DeviceProperty *findProperty(StringRef Member, unsigned Element) {
  for (const DeviceProperty &Each : builtinModels().Properties)
    if (Each.Member == Member && Each.Element == Element)
      return &Each;
  return nullptr;
}

const DeviceProperty *findAttribute(int64_t Attribute) {
  for (const DeviceProperty &Each : builtinModels().Properties)
    if (Each.Attribute == Attribute)
      return &Each;
  return nullptr;
}

} // namespace culint
