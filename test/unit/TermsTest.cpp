// The simplifier, the path's solver and the search, against plain evaluation.

#include "Seeded.h"
#include "Symbolic/Search.h"
#include "Symbolic/TermPool.h"

#include "llvm/Support/ScopedPrinter.h"

namespace culint {
namespace {

using enum BinaryOperator;

class TermsTest : public Seeded {
protected:
  /// Each of the three variables takes each value of its range.
  static constexpr std::array<Bounds, 3> Ranges = {
      {{-3, 4}, {0, 5}, {254, 257}}};

  /// A term, and what the operations that it was made by give at each point.
  struct Sample {
    const Term *Is;
    std::vector<std::optional<Wide>> Values;
  };

  TermsTest() {
    Points.emplace_back();
    for (Bounds Range : Ranges) {
      const Term *V = Variables.emplace_back(
          Terms.variable({.K = FreeVariable::Kind::Input}, Range));
      for (Box Point : std::exchange(Points, {}))
        for (Wide Value = Range.Min; Value <= Range.Max; ++Value) {
          Point[V] = Bounds::exactly(Value);
          Points.push_back(Point);
        }
    }
  }

  Sample sample(const Term *Is, function_ref<std::optional<Wide>(size_t)> At) {
    Sample Made{Is};
    for (size_t Index = 0; Index != Points.size(); ++Index)
      Made.Values.push_back(At(Index));
    return Made;
  }

  Sample leaf() {
    const Term *T =
        draw(0, 2) == 0
            ? Terms.constant(pick({-4, -1, 0, 1, 2, 3, 4, 7, 8, 255, 256}))
            : Variables[draw(0, 2)];
    return sample(T, [&](size_t At) { return evaluate(T, Points[At]).Min; });
  }

  Sample operation(BinaryOperator Operator, ScalarType Type, const Sample &A,
                   const Sample &B) {
    return sample(
        Solver.compute(nullptr, Operator, Type, A.Is, B.Is), [&](size_t At) {
          return A.Values[At] && B.Values[At]
                     ? compute(Operator, Type, *A.Values[At], *B.Values[At])
                     : std::nullopt;
        });
  }

  Sample number(ScalarType Type, unsigned Depth) {
    if (Depth == 0 || draw(0, 5) == 0) {
      Sample Inner = Depth == 0 ? leaf() : number(anyType(), Depth - 1);
      return sample(Terms.wrap(Inner.Is, Type), [&](size_t At) {
        return Inner.Values[At] ? std::optional(wrap(*Inner.Values[At], Type))
                                : std::nullopt;
      });
    }
    Sample A = number(Type, Depth - 1), B = number(Type, draw(0, Depth - 1));
    if (draw(0, 5) != 0)
      return operation(
          pick({Add, Add, Subtract, Multiply, Divide, Remainder, ShiftLeft,
                ShiftRight, And, Or, Xor, Minimum, Maximum}),
          Type, A, B);
    Sample If = truth(Depth - 1);
    return sample(Terms.select(If.Is, A.Is, B.Is), [&](size_t At) {
      return If.Values[At] ? (*If.Values[At] != 0 ? A : B).Values[At]
                           : std::nullopt;
    });
  }

  Sample truth(unsigned Depth) {
    if (Depth != 0 && draw(0, 2) == 0) {
      Sample A = truth(Depth - 1), B = truth(Depth - 1);
      return operation(pick({And, Or}), Int32Type, A, B);
    }
    ScalarType Type = anyType();
    Sample A = number(Type, Depth), B = number(Type, 0);
    return operation(pick({Equal, NotEqual, Less, LessOrEqual}), Type, A, B);
  }

  Sample definedTruth() {
    for (;;)
      if (Sample Next = truth(draw(0, 2));
          !llvm::is_contained(Next.Values, std::nullopt) &&
          !Next.Is->hasOpaque())
        return Next;
  }

  ScalarType anyType() {
    return ScalarType::integer(pick({8, 16, 32, 64}), draw(0, 1) != 0);
  }

  bool holds(PathCondition Path, const Box &Point) {
    return llvm::all_of(assumptionsOf(Path), [&](const Assumption *Each) {
      return evaluate(Each->Holds, Point).Max != 0;
    });
  }

  TermPool Terms;
  PathSolver Solver{Terms};
  std::vector<const Term *> Variables;
  std::vector<Box> Points;
};

TEST_P(TermsTest, SimplifyingKeepsTheValue) {
  for (int Round = 0; Round != 150; ++Round) {
    Sample Made = number(anyType(), 3);
    for (auto [Point, Value] : llvm::zip_equal(Points, Made.Values))
      if (Value) {
        ASSERT_TRUE(evaluate(Made.Is, Point).contains(*Value) &&
                    Made.Is->Range.contains(*Value))
            << llvm::to_string(*Made.Is) << " is not " << toString(*Value);
      }
  }
}

TEST_P(TermsTest, APathRulesOutNoPointThatTakesIt) {
  for (int Round = 0; Round != 100; ++Round) {
    Sample First = definedTruth(), Second = definedTruth(),
           Asked = definedTruth();
    std::optional<PathCondition> Path = Solver.assume(nullptr, {First.Is});
    Path = Path ? Solver.assume(*Path, {Second.Is}) : Path;
    std::optional<bool> Answer =
        Path ? Solver.decide(*Path, Asked.Is) : std::nullopt;
    for (auto [At, Point] : llvm::enumerate(Points))
      if (First.Values[At] == 1 && Second.Values[At] == 1) {
        ASSERT_TRUE(Path && holds(*Path, Point));
        ASSERT_NE(Answer, Asked.Values[At] == 0) << llvm::to_string(*Asked.Is);
      }
  }
}

TEST_P(TermsTest, AJoinHoldsOnBothPathsAndTellsThemApart) {
  for (int Round = 0; Round != 100; ++Round) {
    const Term *Fork = definedTruth().Is;
    SmallVector<PathCondition, 2> Paths;
    for (const Term *Way : {Fork, Terms.negate(Fork)})
      if (std::optional<PathCondition> Taken = Solver.assume(nullptr, {Way}))
        if (std::optional<PathCondition> Further =
                Solver.assume(*Taken, {definedTruth().Is}))
          Paths.push_back(*Further);
    if (Paths.size() != 2)
      continue;
    auto [Both, IsFirst] = Solver.join(Paths[0], Paths[1]);
    for (const Box &Point : Points)
      for (auto [Index, Path] : llvm::enumerate(Paths))
        if (holds(Path, Point)) {
          ASSERT_TRUE(holds(Both, Point));
          ASSERT_TRUE(evaluate(IsFirst, Point).contains(Wide{Index == 0}));
        }
  }
}

TEST_P(TermsTest, TheSearchAgreesWithTryingEveryPoint) {
  for (int Round = 0; Round != 100; ++Round) {
    Sample A = definedTruth(), B = definedTruth();
    Query Q{.Required = {A.Is, B.Is}};
    for (const Term *V : Variables)
      Q.Chosen[V] = V->Range;
    auto Satisfies = [&](const Box &Point) {
      return evaluate(A.Is, Point).Min == 1 && evaluate(B.Is, Point).Min == 1;
    };
    Solution Found = solve(Q);
    if (Found.K != Solution::Kind::Undecided) {
      ASSERT_EQ(static_cast<bool>(Found), llvm::any_of(Points, Satisfies));
    }
    ASSERT_TRUE(!Found || Satisfies(Found.Values));
  }
}

TEST_P(TermsTest, MaximisingTakesEachVariableAsFarAsItCanGo) {
  for (int Round = 0; Round != 100; ++Round) {
    Sample A = definedTruth(), B = definedTruth();
    Query Q{.Required = {A.Is, B.Is}};
    // Each variable outweighs all after it, so the greedy choice is the best.
    const Term *Amount = Terms.constant(0);
    for (const Term *V : Variables) {
      Q.Chosen[V] = V->Range;
      Amount = Terms.add(Terms.multiply(Amount, Terms.constant(8)),
                         Terms.multiply(V, Terms.constant(pick({-1, 1}))));
    }
    auto Satisfies = [&](const Box &Point) {
      return evaluate(A.Is, Point).Min == 1 && evaluate(B.Is, Point).Min == 1;
    };
    std::optional<Wide> Best;
    for (const Box &Point : Points)
      if (Wide Own = evaluate(Amount, Point).Min;
          Satisfies(Point) && (!Best || Own > *Best))
        Best = Own;

    Solution Found = maximise(Q, Amount);
    if (Found.K != Solution::Kind::Undecided) {
      ASSERT_EQ(static_cast<bool>(Found), Best.has_value());
    }
    if (Found) {
      ASSERT_TRUE(Satisfies(Found.Values));
      ASSERT_TRUE(evaluate(Amount, Found.Values).Min == *Best)
          << llvm::to_string(*Amount) << " can reach " << toString(*Best);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, TermsTest, testing::Range(1U, 5U));

} // namespace
} // namespace culint
