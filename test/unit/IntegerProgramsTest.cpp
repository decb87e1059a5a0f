// The replay and the symbolic walk, against generated programs that the host's
// compiler builds and runs.

#include "BuildFixture.h"
#include "Frontend/Frontend.h"
#include "Host/Flow.h"
#include "Link/LinkedBuild.h"
#include "Replay/Replay.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <random>

namespace culint {
namespace {

/// Writes functions with no undefined behaviour, given that signed numbers
/// wrap.
class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  unsigned draw(unsigned Count) { return Random() % Count; }

  std::string function(unsigned Index) {
    Callable = 0;
    std::string Text = formatv("long long f{0}(int a, unsigned b) {{\n", Index);
    for (StringRef Each : {"x", "y", "z"})
      Text +=
          (type() + " " + Each + " = a + " + Twine(draw(300)) + ";\n").str();
    Text +=
        "int t[4] = {a, 1};\nRecord r = {};\nr.wide = b;\nint *p = t + 1;\n";
    Callable = Index % 4;
    First = Index - Callable;
    for (unsigned Left = 2 + draw(4); Left != 0; --Left)
      Text += statement(2);
    return Text + "return " + expression(2) + ";\n}\n";
  }

private:
  StringRef pick(std::initializer_list<StringRef> All) {
    return All.begin()[draw(All.size())];
  }
  StringRef type() {
    return pick({"int", "int", "unsigned", "short", "unsigned char",
                 "long long", "unsigned long", "bool"});
  }

  std::string place() {
    return draw(6) == 0 ? ("t[" + pick({"a", "x", "y"}) + " & 3]").str()
                        : pick({"x", "y", "z", "a", "b", "t[2]", "*p", "r.low",
                                "r.high", "r.wide"})
                              .str();
  }

  std::string expression(unsigned Depth) {
    if (Depth == 0)
      return draw(3) == 0 ? pick({"0", "1", "3", "8", "255", "-7", "1000003",
                                  "4000000000u"})
                                .str()
                          : place();
    std::string A = "(" + expression(Depth - 1) + ")",
                B = "(" + expression(draw(Depth)) + ")";
    switch (draw(9)) {
    case 0:
      return A + pick({" / ", " % "}).str() + "((" + B + " & 15) + 1)";
    case 1:
      return A + pick({" << ", " >> "}).str() + "(" + B + " & 7)";
    case 2:
      return "(" + type().str() + ")" + A;
    case 3:
      return place() + " ? " + A + " : " + B;
    case 4:
      return pick({"-", "~", "!"}).str() + A;
    case 5:
      if (Callable != 0)
        return formatv("f{0}({1}, {2})", First + draw(Callable), A, B);
      [[fallthrough]];
    default:
      return A +
             pick({" + ", " - ", " * ", " & ", " | ", " ^ ", " < ",
                   " >= ", " == ", " && ", " || "})
                 .str() +
             B;
    }
  }

  std::string statement(unsigned Depth) {
    std::string Value = expression(2);
    if (Depth == 0 || draw(2) == 0) {
      std::string To = place();
      return To + pick({" = ", " += ", " -= ", " ^= "}).str() + Value + ";\n";
    }
    std::string A = statement(Depth - 1), B = statement(Depth - 1);
    switch (draw(5)) {
    case 0:
      return formatv("if ({0}) {{\n{1}} else {{\n{2}}\n", Value, A, B);
    case 1:
      return formatv("switch (({0}) & 3) {{\ncase 0: {1}case 1: "
                     "{2}break;\ndefault: p = t + 3;\n}\n",
                     Value, A, B);
    case 2:
      return formatv(
          "for (int i = 0; i < 30; i += 7) {{\n{1}if ({0}) break;\n{2}}\n",
          Value, A, B);
    case 3:
      return formatv("for (int i = {0}; i != 0; --i) {{\n{1}x += 2;\n}\n",
                     1 + draw(24), A);
    default:
      return formatv("{{ Record c = r;\n{0}if ({1}) r = c; }\n", A, Value);
    }
  }

  std::mt19937 Random;
  unsigned First = 0, Callable = 0;
};

/// Takes each size that the program gives to `malloc`.
struct SizeTaker : FlowObserver {
  void onEffect(FlowPoint &At, const EffectCall &E) override {
    if (const Term *Size = E[Operand::Bytes].term();
        Size && E.does(Primitive::Allocate))
      Sizes[At.here().Line] = Size->Range;
  }

  std::map<uint32_t, Bounds> Sizes;
};

class IntegerProgramsTest : public BuildFixture,
                            public testing::WithParamInterface<unsigned> {};

TEST_P(IntegerProgramsTest, BothEnginesGiveWhatTheCompiledProgramPrints) {
  constexpr unsigned Count = 120;
  Generator Source(GetParam());
  std::vector<std::pair<int, unsigned>> Arguments;
  std::string
      Functions =
          "struct Record { int low : 5; unsigned high : 9; long wide; };\n",
      Calls;
  for (unsigned Index = 0; Index != Count; ++Index) {
    Functions += Source.function(Index);
    int A = static_cast<int>(Source.draw(2000)) - 1000;
    Arguments.emplace_back(A, Source.draw(UINT32_MAX));
    Calls += formatv("void g{0}() {{ USE(f{0}({1}, {2}u)); }\n", Index, A,
                     Arguments.back().second);
  }
  write("functions.h", Functions);
  write("calls.h", Calls);
  write("lowered.cpp", "#include <stdlib.h>\n#include \"functions.h\"\n#define "
                       "USE malloc\n#include \"calls.h\"\n");
  std::string Main = "#include <stdio.h>\n#include \"functions.h\"\n#define "
                     "USE(x) printf(\"%lld\\n\", x)\n"
                     "#include \"calls.h\"\nint main() {\n";
  for (unsigned Index = 0; Index != Count; ++Index)
    Main += formatv("g{0}();\n", Index);
  write("main.cpp", Main + "}\n");
  ASSERT_EQ(
      llvm::sys::ExecuteAndWait(
          "/bin/sh", {"sh", "-c",
                      CULINT_HOST_COMPILER
                      " -std=c++17 -w -fwrapv main.cpp && ./a.out > printed"}),
      0);
  std::string Printed = llvm::cantFail(readTextFile("printed", "output"));
  SmallVector<StringRef> Lines;
  StringRef(Printed).split(Lines, '\n');

  Unit Lowered = unit("nvcc -std=c++17 -c lowered.cpp");
  auto Facts = std::make_shared<const UnitFacts>(
      extractFacts(Lowered, llvm::vfs::getRealFileSystem(), {}));
  ASSERT_EQ(Facts->Problem, "");
  LinkedBuild Build(P, {Facts});
  Build.forEachProgram([&](const Program &Linked, const Portion &New) {
    SizeTaker Walked;
    followValues(Build, Linked, {Linked.Id, &New}, {&Walked});
    CodeCache Code;
    unsigned Exact = 0;
    for (auto [Index, Given] : llvm::enumerate(Arguments)) {
      int64_t Expected = 0;
      ASSERT_FALSE(Lines[Index].getAsInteger(10, Expected));
      std::string Key = formatv("f{0}", Index);
      const Symbol &F = *Build.module(0).find(
          Name(formatv("_Z{0}{1}ij", Key.size(), Key).str()), Side::Host);
      RoutePoint End{{&Build.module(0), &F},
                     static_cast<Register>(F.Code.size() - 1)};
      std::optional<Wide> Replayed;
      auto Take = [&](const Arrival &Has) {
        return (Replayed = Has.Numbers[0]).has_value();
      };
      ReplayRequest Request{.Route = End, .Faults = Take};
      Request.Inputs[extendKey(keyOfParameter(0), 0)] = Given.first;
      Request.Inputs[extendKey(keyOfParameter(1), 0)] = Given.second;
      // A loop that is too long is cut short, and leaves poison.
      Exact += replay(Linked, Code, Request);
      EXPECT_TRUE(!Replayed || Replayed == Expected) << Key << " in the replay";
      EXPECT_TRUE(Walked.Sizes[Index + 1].contains(wrap(Expected, SizeType)))
          << Key << " in the walk";
    }
    EXPECT_GT(Exact, Count * 9 / 10);
    EXPECT_GT(
        llvm::count_if(Walked.Sizes,
                       [](const auto &Each) { return Each.second.isPoint(); }),
        Count / 2);
  });
}

INSTANTIATE_TEST_SUITE_P(Seeds, IntegerProgramsTest, testing::Range(1U, 4U));

} // namespace
} // namespace culint
