// From a file of models to a ModelLibrary.

#include "Models/Expansion.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace culint {
namespace {

namespace yaml = llvm::yaml;

constexpr int64_t SchemaVersion = 1;

enum class Takes : uint8_t { Expression, Space, Holds, Nothing };

struct PrimitiveKey {
  Primitive Does;
  Takes Subject;
};

template <class T> using Words = ArrayRef<std::pair<StringLiteral, T>>;

constexpr std::pair<StringLiteral, PrimitiveKey> Primitives[] = {
#define PRIMITIVE(Name, Key, Subject) {Key, {Primitive::Name, Takes::Subject}},
#include "Models/Primitives.def"
};
constexpr std::pair<StringLiteral, Operand> Operands[] = {
    {"from", Operand::From},
    {"with", Operand::From},
    {"of", Operand::From},
    {"bytes", Operand::Bytes},
    {"value", Operand::Value},
    {"offset", Operand::Offset},
    {"direction", Operand::Direction},
    {"rows", Operand::Rows},
    {"pitch", Operand::Pitch},
    {"from-pitch", Operand::FromPitch},
    {"stream", Operand::Stream},
    {"grid", Operand::Grid},
    {"block", Operand::Block},
    {"arguments", Operand::Arguments},
    {"min", Operand::Min},
    {"max", Operand::Max},
    {"usual", Operand::Usual},
    {"scope", Operand::Scope},
    {"lane", Operand::Lane},
    {"width", Operand::Width},
    {"early", Operand::Early},
    {"on-device", Operand::OnDevice},
    {"times", Operand::Times}};
constexpr std::pair<StringLiteral, bool Effect::*> Flags[] = {
    {"zeroed", &Effect::IsZeroed},
    {"owned", &Effect::IsOwned},
    {"pitched", &Effect::IsPitched},
    {"on-current-stream", &Effect::HasCurrentStream},
    {"cooperative", &Effect::IsCooperative},
    {"may-record", &Effect::MayRecord},
    {"in-graph", &Effect::IsInGraph}};
constexpr std::pair<StringLiteral, Memory> Spaces[] = {
    {"unknown", Memory::Unknown},  {"host", Memory::HostHeap},
    {"pinned", Memory::Pinned},    {"managed", Memory::Managed},
    {"device", Memory::Device},    {"shared", Memory::Shared},
    {"local", Memory::DeviceStack}};
constexpr std::pair<StringLiteral, Holds> Contents[] = {
    {"unknown", Holds::Unknown}, {"data", Holds::Data},
    {"input", Holds::Input},     {"properties", Holds::Properties},
    {"uniform", Holds::Uniform}, {"polled", Holds::Polled}};
constexpr std::pair<StringLiteral, Shuffle> Shuffles[] = {
    {"index", Shuffle::Index},
    {"up", Shuffle::Up},
    {"down", Shuffle::Down},
    {"xor", Shuffle::Xor}};
constexpr std::pair<StringLiteral, Performer> Performers[] = {
    {"cuda", Performer::Cuda},
    {"caller", Performer::Caller},
    {"container", Performer::Container}};
constexpr std::pair<StringLiteral, Operand> Ends[] = {{"to", Operand::Subject},
                                                      {"from", Operand::From}};
constexpr std::pair<StringLiteral, bool> Truths[] = {{"true", true},
                                                     {"false", false}};

template <class T> const T *lookUp(Words<T> All, StringRef Word) {
  for (const auto &[Spelling, Meaning] : All)
    if (Spelling == Word)
      return &Meaning;
  return nullptr;
}

/// As a shell does: `cublas{S,D}dot` gives two names.
void expandBraces(StringRef Pattern, std::vector<std::string> &Into) {
  auto [Front, Rest] = Pattern.split('{');
  auto [Choices, Back] = Rest.split('}');
  if (Rest.empty())
    return Into.push_back(Pattern.str());
  for (StringRef Each : llvm::split(Choices, ','))
    expandBraces((Front + Each + Back).str(), Into);
}

/// These rely on how a built-in model is called.
constexpr Primitive Internal[] = {Primitive::Coordinate, Primitive::Construct,
                                  Primitive::Emplace,    Primitive::WarpCall,
                                  Primitive::Partition,  Primitive::Scratch,
                                  Primitive::Collective};

/// Keeps the first error, and reads on without harm.
class Reader {
public:
  Reader(StringRef Text, StringRef File, ModelLibrary &Into)
      : Stream(llvm::MemoryBufferRef(Text, File), Sources), Into(Into) {
    Sources.setDiagHandler(
        [](const llvm::SMDiagnostic &D, void *Own) {
          if (std::string &First = *static_cast<std::string *>(Own);
              First.empty())
            First = formatv("{0}:{1}: {2}", D.getFilename(), D.getLineNo(),
                            D.getMessage());
        },
        &Problem);
  }

  Error read() {
    forEachEntry(Stream.begin()->getRoot(),
                 [&](StringRef Key, yaml::Node *N) { readSection(Key, N); });
    return error();
  }

  Error readList() {
    IsOfProject = true;
    readSection("models", Stream.begin()->getRoot());
    return error();
  }

private:
  Error error() const {
    return Problem.empty() ? Error::success()
                           : llvm::createStringError(Problem);
  }

  void fail(yaml::Node *At, const Twine &Message) {
    Stream.printError(At, Message);
  }

  std::string text(yaml::Node *N) {
    SmallString<64> Storage;
    if (auto *Scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(N))
      return Scalar->getValue(Storage).str();
    fail(N, "expected a word");
    return "";
  }

  int64_t number(yaml::Node *N) {
    int64_t Result = 0;
    if (!llvm::to_integer(text(N), Result))
      fail(N, "expected a number");
    return Result;
  }

  template <class T> T word(Words<T> All, yaml::Node *N) {
    if (const T *Found = lookUp(All, text(N)))
      return *Found;
    fail(N, "expected one of " + llvm::join(llvm::make_first_range(All), ", "));
    return {};
  }

  Expression expression(yaml::Node *N) {
    Expected<Expression> Parsed = parseExpression(text(N));
    if (Parsed)
      return std::move(*Parsed);
    fail(N, llvm::toString(Parsed.takeError()));
    return {};
  }

  void forEachEntry(yaml::Node *N,
                    function_ref<void(StringRef, yaml::Node *)> Visit) {
    auto *Map = llvm::dyn_cast_or_null<yaml::MappingNode>(N);
    if (!Map)
      return fail(N, "expected keys with values");
    for (yaml::KeyValueNode &Entry : *Map) {
      std::string Key = text(Entry.getKey());
      Visit(Key, Entry.getValue());
    }
  }

  /// One item needs no brackets.
  static void forEachItem(yaml::Node *N,
                          function_ref<void(yaml::Node *)> Visit) {
    auto *List = llvm::dyn_cast_or_null<yaml::SequenceNode>(N);
    if (!List)
      return Visit(N);
    for (yaml::Node &Item : *List)
      Visit(&Item);
  }

  std::vector<std::string> texts(yaml::Node *N) {
    std::vector<std::string> All;
    forEachItem(N, [&](yaml::Node *Item) { All.push_back(text(Item)); });
    return All;
  }

  void readSection(StringRef Section, yaml::Node *N) {
    if (Section == "version") {
      if (number(N) != SchemaVersion)
        fail(N, "this culint reads version " + Twine(SchemaVersion));
    } else if (Section == "models") {
      forEachItem(N, [&](yaml::Node *Item) { readModel(Item); });
    } else if (Section == "steps") {
      forEachEntry(N, [&](StringRef Key, yaml::Node *List) {
        Into.Steps[Key] = readEffects(List);
      });
    } else if (Section == "properties") {
      forEachItem(N, [&](yaml::Node *Item) { readProperty(Item); });
    } else if (Section == "containers" || Section == "strings") {
      for (const std::string &Class : texts(N))
        Into.Classes[Class] =
            Section == "strings" ? ClassKind::String : ClassKind::Container;
    } else if (Section == "allocators") {
      forEachEntry(N, [&](StringRef Class, yaml::Node *Space) {
        Into.Allocators[Class] = word<Memory>(Spaces, Space);
      });
    } else {
      fail(N, "unknown section '" + Section + "'");
    }
  }

  void readProperty(yaml::Node *N) {
    DeviceProperty &New = Into.Properties.emplace_back();
    forEachEntry(N, [&](StringRef Key, yaml::Node *Given) {
      if (Key == "member")
        New.Member = text(Given);
      else if (Key == "element")
        New.Element = number(Given);
      else if (Key == "attribute")
        New.Attribute = number(Given);
      else if (Key == "is")
        New.Min = New.Max = New.Usual = number(Given);
      else if (Key == "min" || Key == "max" || Key == "usual")
        (Key == "min"   ? New.Min
         : Key == "max" ? New.Max
                        : New.Usual) = number(Given);
      else
        fail(Given, "unknown key '" + Key + "'");
    });
  }

  void readModel(yaml::Node *N) {
    Model &New = Into.Models.emplace_back();
    forEachEntry(N, [&](StringRef Key, yaml::Node *Given) {
      if (Key == "name")
        for (const std::string &Each : texts(Given))
          expandBraces(Each, New.Names);
      else if (Key == "params")
        New.Parameters = texts(Given);
      else if (Key == "arity")
        New.Arity = number(Given);
      else if (Key == "shapes")
        New.Shapes = text(Given);
      else if (Key == "effects")
        New.Effects = readEffects(Given);
      else if (Key == "partial")
        New.IsPartial = word<bool>(Truths, Given);
      else if (Key == "transparent")
        New.IsTransparent = New.IsPartial = word<bool>(Truths, Given);
      else
        fail(Given, "unknown key '" + Key + "'");
    });
    if (New.Names.empty())
      fail(N, "this model has no 'name'");
    checkWords(New, N);
  }

  void checkWords(const Model &Own, yaml::Node *N) {
    std::vector<std::string> Known = Own.Parameters;
    auto Check = [&](StringRef Word) {
      if (!llvm::is_contained(Known, Word) && !isDeclarationFact(Word))
        fail(N, "'" + Word + "' is neither a parameter nor an earlier result");
    };
    for (const Effect &Each : Own.Effects) {
      for (const Expression &Given : llvm::make_second_range(Each.Operands))
        Given.forEachWord(Check);
      if (Each.If)
        Each.If->forEachWord(Check);
      Known.push_back(Each.As);
    }
  }

  std::vector<Effect> readEffects(yaml::Node *N) {
    std::vector<Effect> All;
    forEachItem(N, [&](yaml::Node *Item) {
      if (llvm::isa_and_nonnull<yaml::MappingNode>(Item))
        return All.push_back(readEffect(Item));
      auto Named = Into.Steps.find(text(Item));
      if (Named == Into.Steps.end())
        return fail(Item, "no steps have this name");
      llvm::append_range(All, Named->second);
    });
    return All;
  }

  Effect readEffect(yaml::Node *N) {
    Effect New;
    bool IsFirst = true;
    forEachEntry(N, [&](StringRef Key, yaml::Node *Given) {
      if (std::exchange(IsFirst, false))
        readPrimitive(Key, Given, New);
      else
        readDetail(Key, Given, New);
    });
    return New;
  }

  void readPrimitive(StringRef Key, yaml::Node *Given, Effect &New) {
    const auto *Found = lookUp<PrimitiveKey>(Primitives, Key);
    if (!Found || (IsOfProject && llvm::is_contained(Internal, Found->Does)))
      return fail(Given, "unknown effect '" + Key + "'");
    New.Does = Found->Does;
    if (Found->Subject == Takes::Expression)
      readOperand(Operand::Subject, Given, New);
    else if (Found->Subject != Takes::Nothing)
      readDetail(Found->Subject == Takes::Space ? "space" : "holds", Given,
                 New);
  }

  void readOperand(Operand Which, yaml::Node *Given, Effect &New) {
    // A copy to or from a CUDA array has no pointer for that end.
    if (text(Given) == "rest")
      New.IsOnRest = true;
    else if (text(Given) != "array")
      New.Operands.emplace_back(Which, expression(Given));
  }

  void readElements(yaml::Node *Given, Effect &New) {
    using Kind = Expression::Kind;
    const Expression *Pointer = New.find(Operand::Subject);
    if (!Pointer || Pointer->K != Kind::Word)
      return fail(Given,
                  "'elements' needs a parameter as the pointer; use 'bytes'");
    Expression Bytes{
        .K = Kind::Operation,
        .Operator = BinaryOperator::Multiply,
        .Operands = {expression(Given),
                     {.K = Kind::Pointee, .Operands = {*Pointer}}}};
    New.Operands.emplace_back(Operand::Bytes, std::move(Bytes));
  }

  void readDetail(StringRef Key, yaml::Node *Given, Effect &New) {
    if (const auto *Which = lookUp<Operand>(Operands, Key))
      readOperand(*Which, Given, New);
    else if (const auto *Flag = lookUp<bool Effect::*>(Flags, Key))
      New.**Flag = word<bool>(Truths, Given);
    else if (Key == "elements")
      readElements(Given, New);
    else if (Key == "if")
      New.If = expression(Given);
    else if (Key == "as")
      New.As = text(Given);
    else if (Key == "method")
      New.Method = text(Given);
    else if (Key == "space" && text(Given) == "container")
      New.IsInContainer = true;
    else if (Key == "space")
      New.In = word<Memory>(Spaces, Given);
    else if (Key == "holds")
      New.Leaves = word<Holds>(Contents, Given);
    else if (Key == "by")
      New.By = word<Performer>(Performers, Given);
    else if (Key == "shuffle")
      New.Reads = word<Shuffle>(Shuffles, Given);
    else if (Key == "symbol")
      New.SymbolEnd = word<Operand>(Ends, Given);
    else
      fail(Given, "unknown key '" + Key + "'");
  }

  llvm::SourceMgr Sources;
  yaml::Stream Stream;
  ModelLibrary &Into;
  std::string Problem;
  bool IsOfProject = false;
};

} // namespace

Error readProjectModels(StringRef Text, StringRef File, ModelLibrary &Into) {
  Into.Steps = builtinModels().Steps;
  return Reader(Text, File, Into).readList();
}

Error readModels(StringRef Text, StringRef File, ModelLibrary &Into) {
  return Reader(Text, File, Into).read();
}

} // namespace culint
