// What library functions do, as the files in data/ say it. docs/models.md has
// the schema.

#ifndef CULINT_MODELS_MODEL_H
#define CULINT_MODELS_MODEL_H

#include "Facts/Facts.h"
#include "Models/Expression.h"

namespace culint {

enum class Primitive : uint8_t {
#define PRIMITIVE(Name, Key, Takes) Name,
#include "Models/Primitives.def"
};

enum class Operand : uint8_t {
  /// What follows the primitive's own key.
  Subject,
  From,
  Bytes,
  Value,
  Offset,
  Direction,
  Rows,
  Pitch,
  FromPitch,
  Stream,
  Grid,
  Block,
  Arguments,
  Min,
  Max,
  Usual,
  Scope,
  Lane,
  Width,
  Early,
  OnDevice,
  Times,
};

/// What kind of numbers a `value` gives, or a `write` leaves.
enum class Holds : uint8_t {
  Unknown,
  Data,
  Input,
  Properties,
  /// It is the same in all threads of a block, as the result of a vote is.
  Uniform,
  /// Another thread may have set it just now, to signal to this one.
  Polled,
};

/// How a shuffle finds the lane that it reads.
enum class Shuffle : uint8_t { None, Index, Up, Down, Xor };

/// Who makes a copy or a fill.
enum class Performer : uint8_t {
  /// The CUDA runtime or driver, in a stream.
  Cuda,
  /// The calling thread, as with `memcpy`.
  Caller,
  /// A container, of its own elements. No rule looks at it.
  Container,
};

struct Effect {
  Primitive Does = Primitive::Let;
  std::vector<std::pair<Operand, Expression>> Operands;
  std::optional<Expression> If;
  /// What later effects call its result.
  std::string As;
  /// The mangled name of the virtual function that it calls.
  std::string Method;

  Memory In = Memory::Unknown;
  /// In place of In: wherever the container's allocator puts its elements.
  bool IsInContainer = false;
  Holds Leaves = Holds::Unknown;
  Performer By = Performer::Cuda;
  Shuffle Reads = Shuffle::None;
  /// The end of a copy that names a device variable.
  std::optional<Operand> SymbolEnd;
  bool IsZeroed = false;
  /// The caller has to free or destroy what it makes.
  bool IsOwned = false;
  bool IsPitched = false;
  /// The buffer is a tensor's whose library has a current stream.
  bool HasCurrentStream = false;
  /// A launch that is, or may be, cooperative; and one that may record events.
  bool IsCooperative = false, MayRecord = false;
  /// It is put in a graph, and happens whenever that is launched.
  bool IsInGraph = false;
  /// It applies to each argument after the named parameters.
  bool IsOnRest = false;

  /// It says how a library's work uses one of its pointers.
  bool isOfWork() const {
    return Does >= Primitive::Input && Does <= Primitive::InOut;
  }
  const Expression *find(Operand Which) const;
  bool has(Operand Which) const { return find(Which) != nullptr; }
};

struct Model {
  /// Qualified, without template arguments or inline namespaces. A final `*`
  /// matches any rest.
  std::vector<std::string> Names;
  std::vector<std::string> Parameters;
  /// If set, it is only for overloads with so many parameters, or whose
  /// ParameterShape letters start so.
  std::optional<size_t> Arity;
  std::string Shapes;
  std::vector<Effect> Effects;
  /// After the effects, the function's own code is followed if it is there.
  /// Else it may change what its arguments lead to, but waits for nothing.
  bool IsPartial = false;
  /// Its code is followed whatever its template arguments are.
  bool IsTransparent = false;

  bool has(Primitive Does) const;
  /// The parameter that \p Which of \p Own is, if it is one as it stands.
  std::optional<uint32_t> parameterOf(const Effect &Own, Operand Which) const;
};

/// A property of the GPU, with the values that real ones have.
struct DeviceProperty {
  /// In cudaDeviceProp; an array's has an entry for each element.
  std::string Member;
  unsigned Element = 0;
  /// Its cudaDeviceAttr, or zero.
  int64_t Attribute = 0;
  int64_t Min = 0, Max = 0, Usual = 0;
};

enum class ClassKind : uint8_t { Other, Container, String };

/// What one or more files say.
struct ModelLibrary {
  std::vector<Model> Models;
  std::vector<DeviceProperty> Properties;
  StringMap<ClassKind> Classes;
  StringMap<Memory> Allocators;
  /// Lists of effects with a name. Those of a later file hide the earlier.
  StringMap<std::vector<Effect>> Steps;
};

/// Adds what \p Text says. An error has \p File and the line.
Error readModels(StringRef Text, StringRef File, ModelLibrary &Into);

/// The files in data/, which are part of the program.
const ModelLibrary &builtinModels();

struct OwnFunctions;

/// Those of the settings: \p Text is a list of models, which may use the
/// built-in steps.
Error readProjectModels(StringRef Text, StringRef File, ModelLibrary &Into);
/// From here on, the models that \p Own asks for come before the built-in ones.
void useProjectModels(const OwnFunctions *Own);
/// Whether one of those is for a function called \p QualifiedName.
bool hasProjectModel(StringRef QualifiedName);

/// Those with a pattern that \p LibraryName matches, the most specific first.
ArrayRef<const Model *> modelsOf(Name LibraryName);
/// The first of those that fits \p Function's parameters; null if none does.
const Model *findModel(const Symbol &Function);

ClassKind classKindOf(StringRef LibraryName);
Memory memoryOfAllocator(StringRef LibraryName);
const DeviceProperty *findProperty(StringRef Member, unsigned Element);
const DeviceProperty *findAttribute(int64_t Attribute);

/// Tells whether kernels may use pageable memory.
inline constexpr StringLiteral PageableAccessMember = "pageableMemoryAccess";

} // namespace culint

#endif
