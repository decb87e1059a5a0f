// YAMLTraits would not say which key a misspelt one is nearest to.

#include "Settings/Settings.h"

#include "Models/Model.h"
#include "Settings/FlowStyle.h"
#include "Shell/Script.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace culint {
namespace {

namespace yaml = llvm::yaml;
using llvm::dyn_cast;
using llvm::isa;
using Role = OwnFunction::Role;

constexpr StringLiteral FormatVersion = "1";

class SettingsReader {
public:
  SettingsReader(StringRef Text, Settings &Into)
      : Stream(Text, Manager, /*ShowColors=*/false), Into(Into) {
    Manager.setDiagHandler(
        [](const llvm::SMDiagnostic &D, void *Context) {
          if (auto &First = *static_cast<std::string *>(Context); First.empty())
            First = formatv("{0}: {1}", D.getLineNo(), D.getMessage());
        },
        &Problem);
  }

  /// The first mistake, after its line.
  std::string read() && {
    for (yaml::Document &Document : Stream)
      if (yaml::Node *Top = Document.getRoot())
        readTop(*Top);
    return Problem;
  }

private:
  struct Key {
    StringRef Spelling;
    std::function<void(yaml::Node &)> Read;
  };

  void readTop(yaml::Node &Top) {
    auto Functions = [this](Role Does) {
      return [this, Does](yaml::Node &List) {
        forEachItem(List, [&](yaml::Node &N) { readFunction(N, Does); });
      };
    };
    readKeys(
        Top,
        {{"version", [&](yaml::Node &N) { readVersion(N); }},
         {"rules", [&](yaml::Node &N) { readRules(N); }},
         {"fail-on", [&](yaml::Node &N) { Into.FailsOn = level(N, "never"); }},
         {"stale-nolint",
          [&](yaml::Node &N) { Into.StaleNolints = level(N, "ignore"); }},
         {"baseline",
          [&](yaml::Node &N) {
            Into.Baseline = resolvePath(Into.Folder, text(N));
          }},
         {"exclude", [&](yaml::Node &N) { readExcluded(N); }},
         {"flags", [&](yaml::Node &N) { readFlags(N); }},
         {"allocators", Functions(Role::Allocates)},
         {"deallocators", Functions(Role::Frees)},
         {"launch-wrappers", Functions(Role::Launches)},
         {"error-checks", Functions(Role::Checks)},
         {"models", [&](yaml::Node &N) { readModels(N); }},
         {"largest-input", [&](yaml::Node &N) { readLimits(N); }},
         {"tensors", [&](yaml::Node &List) {
            forEachItem(List, [&](yaml::Node &N) { readTensor(N); });
          }}});
  }

  void readVersion(yaml::Node &N) {
    std::string Version = text(N);
    if (Version == FormatVersion || Version.empty())
      return;
    // It explains any key before it that is not known.
    Problem.clear();
    fail(N, "these settings are of version " + Version +
                ", and this culint reads only version " + FormatVersion);
  }

  void readRules(yaml::Node &Rules) {
    forEachPair(Rules, [&](yaml::Node &At, StringRef Id, yaml::Node &Value) {
      Expected<const Rule *> R = findRule(Id);
      if (!R)
        return fail(At, toString(R.takeError()));
      // Formatters write YAML's `on` and `off` as `true` and `false`.
      std::string Given = text(Value);
      StringRef State = Given == "true" ? "on"
                        : Given == "false"
                            ? "off"
                            : choice(Value, {"on", "off", "warning", "error"});
      Into.Chosen[*R] = State != "off";
      if (State == "warning" || State == "error")
        Into.Levels[*R] = State == "error" ? Level::Error : Level::Warning;
    });
  }

  void readExcluded(yaml::Node &List) {
    forEachItem(List, [&](yaml::Node &N) {
      std::string Pattern = text(N);
      if (Pattern.starts_with('!'))
        fail(N, "a pattern cannot take a path back in with '!'");
      Into.Excluded.emplace_back(Pattern, Into.Folder);
    });
  }

  void readFlags(yaml::Node &List) {
    if (isa<yaml::SequenceNode>(List))
      return forEachItem(List,
                         [&](yaml::Node &N) { Into.Flags.push_back(text(N)); });
    if (isa<yaml::NullNode>(List))
      return;
    llvm::append_range(Into.Flags, splitWords(text(List)));
  }

  void readModels(yaml::Node &List) {
    if (isa<yaml::NullNode>(List))
      return;
    std::string Text = toFlowStyle(List, Manager);
    ModelLibrary Unused;
    // Its message starts with the line, after a file with no name.
    if (Error E = readProjectModels(Text, "", Unused); E && Problem.empty())
      Problem = StringRef(toString(std::move(E))).split(':').second;
    else
      llvm::consumeError(std::move(E));
    // A model that only moves has no unit parsed again.
    Into.Own.Models = llvm::join(llvm::split(Text, "\n "), "");
  }

  void readLimits(yaml::Node &Limits) {
    auto ReadSizes = [&](yaml::Node &Sizes) {
      forEachPair(Sizes, [&](yaml::Node &, StringRef Size, yaml::Node &Max) {
        Into.Limits.MaxSizes[Size.str()] = amount(Max, /*IsOfBytes=*/false);
      });
    };
    readKeys(Limits, {{"bytes",
                       [&](yaml::Node &N) {
                         Into.Limits.MaxBytes = amount(N, /*IsOfBytes=*/true);
                       }},
                      {"sizes", ReadSizes}});
  }

  int64_t amount(yaml::Node &N, bool IsOfBytes) {
    std::string Text =
        IsOfBytes ? matching(N, "^[1-9][0-9]* ?([KMGT]i?B)?$",
                             "a number of bytes, such as 1000000 or 2 GiB")
                  : matching(N, "^[1-9][0-9]*$", "a number from 1");
    StringRef Unit = Text;
    int64_t Number = 0;
    bool IsTooLarge = Unit.consumeInteger(10, Number);
    for (size_t Left = StringRef("KMGT").find_first_of(Unit) + 1; Left != 0;
         --Left)
      IsTooLarge |= llvm::MulOverflow<int64_t>(
          Number, Unit.contains('i') ? 1024 : 1000, Number);
    if (IsTooLarge)
      fail(N, "this number is too large");
    return Number;
  }

  void readTensor(yaml::Node &Item) {
    OwnTensor New;
    auto Member = [this](std::string &Field) {
      return [this, &Field](yaml::Node &N) {
        Field = matching(N,
                         "^([[:alpha:]_][[:alnum:]_]*(::[[:alnum:]_]+)*(\\(\\))"
                         "?|operator(\\(\\)|\\[]))$",
                         "a member's name, with '()' if it is a function");
      };
    };
    auto ReadType = [&](yaml::Node &N) {
      New.Types.push_back(
          matching(N, "^[[:alpha:]_][[:alnum:]_]*(::[[:alnum:]_]+)*$",
                   "a class such as 'Kokkos::View', with all its scopes and no "
                   "template arguments"));
    };
    readKeys(Item, {{"type", [&](yaml::Node &N) { forEachItem(N, ReadType); }},
                    {"data", Member(New.Data)},
                    {"sizes", Member(New.Sizes)},
                    {"strides", Member(New.Strides)},
                    {"count", Member(New.Count)},
                    {"element", Member(New.Element)}});
    if (New.Types.empty() || New.Data.empty() || New.Sizes.empty())
      fail(Item, "a tensor needs its 'type', its 'data' and its 'sizes'");
    else if (New.hasMethods() != New.Sizes.ends_with("()"))
      fail(Item,
           "'data' and 'sizes' must both be functions, or both be fields");
    else if (!New.hasMethods() && !New.Element.empty())
      fail(Item, "'element' needs 'data' and 'sizes' to be functions");
    Into.Own.Tensors.push_back(std::move(New));
  }

  void readFunction(yaml::Node &Item, Role Does) {
    OwnFunction F{Does};
    auto Parameter = [this](std::string &Field) {
      return [this, &Field](yaml::Node &N) {
        Field = matching(N, "^([1-9][0-9]*|[^-+0-9 ][^ ]*)$",
                         "a parameter's name, or its number from 1");
      };
    };
    auto ReadName = [&](yaml::Node &N) {
      F.Spelling = matching(N, "^(::)?([^][:space:]:<>()*?.,[]+(::|$))+$",
                            "a name such as 'pool::allocate', with no "
                            "arguments or wildcards");
    };
    std::vector<Key> Keys = {{"name", ReadName}};
    if (Does == Role::Allocates || Does == Role::Frees)
      llvm::append_values(Keys, Key{"pointer", Parameter(F.Pointer)},
                          Key{"memory", [&](yaml::Node &N) {
                                F.Memory = choice(
                                    N, {"device", "managed", "pinned", "host"});
                              }});
    if (Does == Role::Allocates)
      Keys.push_back({"size", Parameter(F.Size)});
    if (Does == Role::Launches)
      llvm::append_values(Keys, Key{"kernel", Parameter(F.Kernel)},
                          Key{"grid", Parameter(F.Grid)},
                          Key{"block", Parameter(F.Block)},
                          Key{"shared-memory", Parameter(F.SharedBytes)},
                          Key{"stream", Parameter(F.Stream)},
                          Key{"arguments", Parameter(F.Arguments)});
    if (isa<yaml::MappingNode>(Item))
      readKeys(Item, Keys);
    else
      ReadName(Item);
    if (F.Spelling.empty())
      fail(Item, "this function has no 'name'");
    Into.Own.All.push_back(std::move(F));
  }

  void readKeys(yaml::Node &Map, ArrayRef<Key> Keys) {
    forEachPair(Map, [&](yaml::Node &At, StringRef Given, yaml::Node &Value) {
      std::vector<StringRef> Known;
      for (const Key &K : Keys) {
        if (K.Spelling == Given)
          return K.Read(Value);
        Known.push_back(K.Spelling);
      }
      fail(At, "unknown key '" + Given + "'; did you mean '" +
                   nearestName(Given, Known) + "'?");
    });
  }

  void
  forEachPair(yaml::Node &N,
              function_ref<void(yaml::Node &, StringRef, yaml::Node &)> Read) {
    auto *Map = dyn_cast<yaml::MappingNode>(&N);
    if (!Map) {
      if (!isa<yaml::NullNode>(N))
        fail(N, "expected lines of the form 'key: value'");
      return;
    }
    llvm::StringSet<> Seen;
    for (yaml::KeyValueNode &Pair : *Map) {
      yaml::Node *At = LastKey = Pair.getKey();
      std::string Given = At ? text(*At) : "";
      if (At && !Seen.insert(Given).second)
        fail(*At, "'" + Given + "' is set twice");
      if (yaml::Node *Value = Pair.getValue(); At && Value)
        Read(*At, Given, *Value);
    }
  }

  /// One item needs no list around it.
  void forEachItem(yaml::Node &N, function_ref<void(yaml::Node &)> Read) {
    if (auto *List = dyn_cast<yaml::SequenceNode>(&N))
      for (yaml::Node &Item : *List)
        Read(Item);
    else if (!isa<yaml::NullNode>(N))
      Read(N);
  }

  std::string text(yaml::Node &N) {
    SmallString<64> Storage;
    StringRef Text;
    if (auto *Scalar = dyn_cast<yaml::ScalarNode>(&N))
      Text = Scalar->getValue(Storage);
    else if (auto *Block = dyn_cast<yaml::BlockScalarNode>(&N))
      Text = Block->getValue().trim();
    if (auto *Alias = dyn_cast<yaml::AliasNode>(&N))
      Manager.PrintMessage(
          llvm::SMLoc::getFromPointer(Alias->getName().begin()),
          llvm::SourceMgr::DK_Error,
          "a value that starts with '*' needs quotes");
    else if (Text.empty())
      fail(N, "expected one value here");
    return Text.str();
  }

  std::string matching(yaml::Node &N, StringRef Pattern, StringRef Wanted) {
    std::string Text = text(N);
    if (!llvm::Regex(Pattern).match(Text))
      fail(N, "expected " + Wanted + ", not '" + Text + "'");
    return Text;
  }

  StringRef choice(yaml::Node &N, ArrayRef<StringRef> Choices) {
    std::string Given = text(N);
    if (const auto *It = llvm::find(Choices, Given); It != Choices.end())
      return *It;
    fail(N, "expected " + llvm::join(Choices.drop_back(), ", ") + " or " +
                Choices.back() + ", not '" + Given + "'");
    return {};
  }

  std::optional<Level> level(yaml::Node &N, StringRef None) {
    StringRef Given = choice(N, {"warning", "error", None});
    if (Given == None)
      return std::nullopt;
    return Given == "error" ? Level::Error : Level::Warning;
  }

  /// A value that is left out has no place of its own.
  void fail(yaml::Node &N, const Twine &Message) {
    Stream.printError(isa<yaml::NullNode>(N) && LastKey ? LastKey : &N,
                      Message);
  }

  llvm::SourceMgr Manager;
  yaml::Stream Stream;
  Settings &Into;
  yaml::Node *LastKey = nullptr;
  std::string Problem;
};

} // namespace

Expected<Settings> parseSettingsFile(StringRef Text, StringRef Path,
                                     StringRef Folder) {
  Settings Result;
  Result.Folder = Folder;
  std::string Plain = validUtf8(llvm::join(splitLines(Text), "\n")) + "\n";
  std::string Problem = SettingsReader(Plain, Result).read();
  if (!Problem.empty())
    return makeError(displayPath(Path) + ":" + Problem);
  return Result;
}

} // namespace culint
