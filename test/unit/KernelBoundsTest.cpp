// out-of-bounds against generated kernels, all of whose threads the host runs
// for a range of sizes.

#include "BuildFixture.h"
#include "Frontend/Frontend.h"
#include "Link/LinkedBuild.h"
#include "Rules/RunRules.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <random>

namespace culint {
namespace {

constexpr int MaxSize = 24;

/// Both preludes give CASE the same meaning: one for culint, and one that runs.
constexpr StringLiteral ForCulint = R"(
#define AT(i) a[i] = 1
#define CASE(id, size, blocks, threads, ...) \
  __global__ void k##id(int *a, int n, int m) { __VA_ARGS__ } \
  void run##id(int n, int m) { \
    int *a; \
    cudaMalloc(&a, (size) * sizeof(int)); \
    k##id<<<blocks, threads>>>(a, n, m); \
  }
#include "cases.h"
)";
constexpr StringLiteral ForHost = R"(
#include <stdio.h>
struct { unsigned x; } threadIdx, blockIdx, blockDim, gridDim;
int min(int a, int b) { return a < b ? a : b; }
long extent;
bool faults;
#define AT(i) faults |= (long)(i) < 0 || (long)(i) >= extent
#define CASE(id, size, blocks, threads, ...) \
  for (int n = 1; n <= MAX; ++n) \
    for (int m = 1; m <= MAX; ++m) { \
      extent = size, gridDim.x = blocks, blockDim.x = threads, faults = false; \
      for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) \
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; ++threadIdx.x) \
          [&] { __VA_ARGS__ }(); \
      putchar('0' + faults); \
    } \
  puts("");
int main() {
#include "cases.h"
}
)";

class KernelBoundsTest : public BuildFixture,
                         public testing::WithParamInterface<unsigned> {
protected:
  /// The first, which is the right one, as often as all the others.
  std::string mostly(std::initializer_list<StringRef> All) {
    return All.begin()[Random() % 3 != 0 ? 0 : Random() % All.size()].str();
  }
  std::string pick(std::initializer_list<StringRef> All) {
    return All.begin()[Random() % All.size()].str();
  }

  std::string generate(unsigned Id) {
    std::string Size = "n * m", Work = "n * m", Below = mostly({"<", "<="}),
                Code;
    std::string Shift = mostly({"", " + 1", " - 1"});
    switch (Random() % 6) {
    case 0:
      Code = formatv("if (i {0} n * m) AT(i{1});", Below, Shift);
      break;
    case 1:
      Code = formatv("if (i {0} n * m) AT(i % {1} * m + i / n);", Below,
                     mostly({"n", "m"}));
      break;
    case 2:
      Work = "n";
      Code = formatv("if (i < n) for (int k = 0; k {0} m; ++k) AT({1}{2});",
                     Below, pick({"i * m + k", "k * n + i"}), Shift);
      break;
    case 3:
      Code =
          formatv("for (; i {0} n * m; i += blockDim.x * gridDim.x) AT(i{1});",
                  Below, Shift);
      break;
    case 4:
      Size = Work = "n";
      Code =
          formatv("if ({0}) return; AT({1});",
                  mostly({"i < 1 || i >= n - 1", "i >= n", "i > n", "i < 1"}),
                  pick({"i - 1", "i + 1", "n - 1 - i", "min(i + m, n - 1)",
                        "(i + m) % n"}));
      break;
    default:
      Size = mostly({"(n + 7) / 8", "n / 8", "n / 8 + 1"});
      Work = "n";
      Code = formatv("if (i {0} n) AT({1});", Below,
                     pick({"i / 8", "i >> 3", "i / 4", "blockIdx.x"}));
    }
    std::string Threads = pick({"8", "8", "16"});
    std::string Blocks = formatv(
        pick({"({0} + {1} - 1) / {1}", "({0} - 1) / {1} + 1", "{0} / {1} + 1"})
            .c_str(),
        Work, Threads);
    return formatv("CASE({0}, {1}, {2}, {3}, int i = blockIdx.x * blockDim.x + "
                   "threadIdx.x; {4})\n",
                   Id, Size, Blocks, Threads, Code);
  }

  /// The value that \p Note gives the input \p Spelling; 1 if it needs none.
  static int valueIn(StringRef Note, StringRef Spelling) {
    int Value = 1;
    StringRef Rest = Note.split((" " + Spelling + " = ").str()).second;
    Rest.consumeInteger(10, Value);
    return Value;
  }

private:
  std::mt19937 Random{GetParam()};
};

TEST_P(KernelBoundsTest, AWitnessFaultsAndWhatIsSafeNeverDoes) {
  constexpr unsigned Count = 100;
  std::vector<std::string> Cases;
  for (unsigned Id = 0; Id != Count; ++Id)
    Cases.push_back(generate(Id));
  write("cases.h", llvm::join(Cases, ""));
  write("kernels.cu", ForCulint);
  write("main.cpp", "#define MAX " + Twine(MaxSize) + ForHost);
  ASSERT_EQ(llvm::sys::ExecuteAndWait("/bin/sh",
                                      {"sh", "-c",
                                       CULINT_HOST_COMPILER
                                       " -w main.cpp && ./a.out > printed"}),
            0);
  std::string Printed = llvm::cantFail(readTextFile("printed", "output"));
  SmallVector<StringRef> Faults;
  StringRef(Printed).split(Faults, '\n');

  Input.CudaPath.clear();
  Unit Kernels = unit("nvcc -c kernels.cu");
  auto Facts = std::make_shared<const UnitFacts>(
      extractFacts(Kernels, llvm::vfs::getRealFileSystem(), {}));
  ASSERT_EQ(Facts->Problem, "");
  LinkedBuild Build(P, {Facts});
  unsigned Safe = 0, Found = 0;
  runRules(Build, llvm::cantFail(findRule("out-of-bounds")),
           [&](ArrayRef<FlowTask> Tasks,
               TaskFunction Follow) -> std::vector<Outcome> {
             if (Tasks.empty())
               return {};
             Outcome All = Follow(Tasks.front());
             for (const auto &[Rule, Where, Ended] : All.Checked)
               if (Rule && Ended.K == Conclusion::Kind::Safe) {
                 EXPECT_FALSE(Faults[Where.Line - 1].contains('1'))
                     << "is not safe: " << Cases[Where.Line - 1];
                 ++Safe;
               }
             for (const Finding &F : All.Findings) {
               int N = valueIn(F.Notes[0].Message, "n"),
                   M = valueIn(F.Notes[0].Message, "m");
               EXPECT_TRUE(
                   N <= MaxSize && M <= MaxSize &&
                   Faults[F.Where.Line - 1][(N - 1) * MaxSize + M - 1] == '1')
                   << F.Notes[0].Message << " in " << Cases[F.Where.Line - 1];
               ++Found;
             }
             return {std::move(All)};
           });
  auto Faulty =
      llvm::count_if(Faults, [](StringRef Each) { return Each.contains('1'); });
  EXPECT_GE(Safe, (Count - Faulty) * 9 / 10);
  EXPECT_GE(Found, Faulty * 2 / 3);
}

INSTANTIATE_TEST_SUITE_P(Seeds, KernelBoundsTest, testing::Range(1U, 4U));

} // namespace
} // namespace culint
