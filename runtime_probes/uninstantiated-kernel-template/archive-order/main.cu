#include "probe.h"

void answer(int *Out);

int main() {
  int *Out = probe::allocate();
  answer(Out);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
