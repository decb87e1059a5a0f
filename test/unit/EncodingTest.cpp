#include "Facts/Encoding.h"

#include "llvm/Support/TypeName.h"

#include <gmock/gmock.h>
#include <random>

namespace culint {
namespace {

// A body is packed by code of its own. These name every member, or do not
// compile.
void visitMembers(Instruction &I, auto &Visit) {
  auto &[Op, Type, IsSubscript, IsPacked, IsOfFloats, FirstBit, IsVolatile,
         IsBound, Size, A, B, ResultSize, Number, Label, Where, From] = I;
  Visit(Op, Type, IsSubscript, IsPacked, IsOfFloats, FirstBit, IsVolatile,
        IsBound, Size, A, B, ResultSize, Number, Label, Where, From);
}
void visitMembers(Body &Code, auto &Visit) {
  auto &[Instructions, Arguments, Blocks, Parameters, Asm, LocalCount] = Code;
  Visit(Instructions, Arguments, Blocks, Parameters, Asm, LocalCount);
}
void visitMembers(auto &Record, auto &Visit) { Record.fields(Visit); }

/// Gives each field a value, with many at the edges of their types.
class Filler {
public:
  explicit Filler(unsigned Seed) : Chance(Seed) {}
  void operator()(auto &...Fields) { (fill(Fields), ...); }

private:
  template <encoding::Scalar T> void fill(T &Value) {
    uint64_t Bits = Chance() % 2 ? Chance() : 1ULL << Chance() % 64;
    Value = static_cast<T>(Bits - Chance() % 3);
  }
  void fill(bool &Value) { Value = Chance() % 2; }
  void fill(std::string &Text) {
    const StringRef Pieces[] = {
        "/old/src", "/old/build", "/",       "a.cu",
        "\n",       "\xFF",       {"\0", 1}, "_Z6kernelIiEvPT_"};
    for (unsigned Count = Chance() % 4; Count != 0; --Count)
      Text += Pieces[Chance() % std::size(Pieces)];
  }
  void fill(Name &N) {
    std::string Text;
    fill(Text);
    N = Name(Text);
  }
  void fill(std::shared_ptr<const Symbol> &S) {
    auto New = std::make_shared<Symbol>();
    fill(*New);
    S = std::move(New);
  }
  void fill(StoredBody &Stored) {
    Body Code;
    fill(Code);
    Stored = StoredBody(Code.empty() ? Body() : std::move(Code));
  }
  template <class T> void fill(std::vector<T> &Items) {
    Items.resize(Chance() % 3);
    for (T &Item : Items)
      fill(Item);
  }
  template <class T>
    requires std::is_class_v<T>
  void fill(T &Each) {
    visitMembers(Each, *this);
  }

  std::mt19937_64 Chance;
};

struct AnyMember {
  template <class T> operator T() const;
};

template <class T, class... Members> constexpr size_t countMembers() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; })
    return countMembers<T, Members..., AnyMember>();
  return sizeof...(Members);
}

/// Lists each field's value, without the help of the encoding.
class Lister {
public:
  void operator()(const auto &...Fields) {
    (list(Fields), ...);
    LastCount = sizeof...(Fields);
  }

  std::vector<std::string> Values;

private:
  void list(encoding::Scalar auto Value) {
    list(std::to_string(static_cast<uint64_t>(Value)));
  }
  void list(const std::string &Text) { Values.push_back(Text); }
  void list(Name N) { list(N.str().str()); }
  void list(const std::shared_ptr<const Symbol> &S) { list(*S); }
  void list(const StoredBody &Code) {
    list(Code.outline());
    list(*Code);
  }
  template <class T> void list(const std::vector<T> &Items) {
    list(Items.size());
    for (const T &Item : Items)
      list(Item);
  }
  template <class T>
    requires std::is_class_v<T>
  void list(const T &Each) {
    visitMembers(const_cast<T &>(Each), *this);
    EXPECT_GE(LastCount, countMembers<T>())
        << "fields() leaves out a member of " << llvm::getTypeName<T>().str();
  }

  size_t LastCount = 0;
};

UnitFacts randomFacts(unsigned Seed) {
  UnitFacts Facts;
  Filler{Seed}(Facts);
  return Facts;
}

std::vector<std::string> valuesOf(const UnitFacts &Facts) {
  Lister All;
  All(Facts);
  return std::move(All.Values);
}

TEST(Encoding, FactsComeBackAsTheyWere) {
  Relocation Paths("/old/src", "/old/build");
  SymbolPool Symbols;
  for (unsigned Seed = 0; Seed != 300; ++Seed) {
    UnitFacts Facts = randomFacts(Seed);
    auto Read = decode<UnitFacts>(encode(Facts, Paths), Paths, &Symbols);
    ASSERT_TRUE(Read) << "seed " << Seed;
    ASSERT_EQ(valuesOf(*Read), valuesOf(Facts)) << "seed " << Seed;
  }
}

TEST(Encoding, FactsThatAreCutShortAreRefused) {
  for (unsigned Seed = 0; Seed != 10; ++Seed) {
    std::string Bytes = encode(randomFacts(Seed));
    for (size_t Size = 0; Size != Bytes.size(); ++Size)
      ASSERT_FALSE(decode<UnitFacts>(StringRef(Bytes).take_front(Size)))
          << "seed " << Seed << ", " << Size << " bytes";
  }
}

} // namespace
} // namespace culint
