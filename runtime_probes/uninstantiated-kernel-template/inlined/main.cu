#include "probe.h"
#include "store.h"

int main() {
  int *Out = probe::allocate();
  launchStore(Out, 42);
  return probe::expect("the stored value", probe::collect(Out), 42);
}
