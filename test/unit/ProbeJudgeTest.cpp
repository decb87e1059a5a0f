#include "Probe/Judge.h"

#include <gtest/gtest.h>

namespace culint::probe {
namespace {

Pair failingAt(Stage At) { return {.FailsAt = At, .Shows = "undefined .*f"}; }

Completion failure(StringRef Output) { return {Output.str(), "exit status 1"}; }

Observation failed(Stage At, StringRef Evidence = "undefined symbol f") {
  return {Outcome::Failed, At, Evidence.str()};
}

const Observation Built = {Outcome::Built};
const Observation Passed = {Outcome::Passed};

PairResult judged(const Pair &P, const Observation &Faulty,
                  const Observation &Fixed, StringRef Cuda = "13.0.88") {
  PairResult R = {.Faulty = Faulty, .Fixed = Fixed};
  judge(P, {.Tools = {.Cuda = Cuda.str()}}, R);
  return R;
}

Stage stageOf(std::vector<std::string> Step, StringRef Output = "") {
  return observeFailedStep(failingAt(Stage::Link), {"/", std::move(Step)},
                           failure(Output))
      .At;
}

TEST(ProbeJudge, TellsTheStageOfAFailedStep) {
  EXPECT_EQ(stageOf({"nvcc", "-dc", "a.cu"}), Stage::Compile);
  EXPECT_EQ(stageOf({"nvcc", "-dlink", "a.o"}), Stage::DeviceLink);
  EXPECT_EQ(stageOf({"nvcc", "a.o"}, "nvlink error : x"), Stage::DeviceLink);
  EXPECT_EQ(stageOf({"nvcc", "a.o"}, "nvlink warning : x"), Stage::Link);
}

TEST(ProbeJudge, QuotesTheStatedFailureOrElseTheFirstError) {
  auto Evidence = [](StringRef Output) {
    return observeFailedStep(failingAt(Stage::Link), {"/", {"g++"}},
                             failure(Output))
        .Evidence;
  };
  EXPECT_EQ(Evidence("a: error: x\n/tmp/1.o: undefined symbol f\n"),
            "undefined symbol f");
  EXPECT_EQ(Evidence("a: warning: w\na: error: x\nb: error: y\n"),
            "a: error: x");
  EXPECT_EQ(Evidence(""), "exit status 1");
}

TEST(ProbeJudge, TellsTheLoaderAndTheMachineFromTheProgram) {
  Pair P = failingAt(Stage::Load);
  EXPECT_EQ(observeRun(P, failure("cannot load: undefined symbol f")).At,
            Stage::Load);
  EXPECT_EQ(observeRun(P, failure("cudaErrorInvalidPc")).At, Stage::Run);
  EXPECT_EQ(observeRun(P, failure("cudaErrorNoKernelImageForDevice")).Did,
            Outcome::Built);
}

TEST(ProbeJudge, ConfirmsOnlyTheStatedFailureAtTheStatedStage) {
  Pair P = failingAt(Stage::Link);
  EXPECT_EQ(judged(P, failed(Stage::Link), Passed).Is, Verdict::Confirmed);
  EXPECT_EQ(judged(P, failed(Stage::Compile), Passed).Is,
            Verdict::FailedDifferently);
  EXPECT_EQ(judged(P, failed(Stage::Link, "disk full"), Passed).Is,
            Verdict::FailedDifferently);
}

TEST(ProbeJudge, ABuildThatSucceedsRefutesOnlyAFaultOfTheBuild) {
  EXPECT_EQ(judged(failingAt(Stage::Link), Built, Built).Is,
            Verdict::NotReproduced);
  EXPECT_EQ(judged(failingAt(Stage::Load), Built, Built).Is, Verdict::Skipped);
}

TEST(ProbeJudge, AnOlderToolkitMayLackBothTheFaultAndTheFix) {
  Pair P = failingAt(Stage::Link);
  P.NeedsCuda = 13;
  PairResult Older = judged(P, Passed, failed(Stage::Compile), "12.4.131");
  EXPECT_EQ(Older.Is, Verdict::NotReproduced);
  EXPECT_EQ(Older.Reason, "this is a fault only from CUDA 13");
  EXPECT_EQ(
      judged(P, failed(Stage::Compile), failed(Stage::Compile), "12.0.76").Is,
      Verdict::NotReproduced);
  EXPECT_EQ(judged(P, Passed, failed(Stage::Compile)).Is, Verdict::FixFailed);
}

} // namespace
} // namespace culint::probe
