#ifndef CULINT_TEST_UNIT_SEEDED_H
#define CULINT_TEST_UNIT_SEEDED_H

#include <gtest/gtest.h>

#include <random>

namespace culint {

/// A property test, which is run once for each seed.
class Seeded : public testing::TestWithParam<unsigned> {
protected:
  /// From \p Min to \p Max, and the same with every standard library.
  int64_t draw(int64_t Min, int64_t Max) {
    return Min + static_cast<int64_t>(Generator() % (Max - Min + 1));
  }
  template <class T> T pick(std::initializer_list<T> All) {
    return All.begin()[draw(0, All.size() - 1)];
  }

private:
  std::mt19937_64 Generator{GetParam()};
};

} // namespace culint

#endif
