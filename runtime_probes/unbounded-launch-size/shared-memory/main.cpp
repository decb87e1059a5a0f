#include "probe.h"

// The size is an input of the library, as that of a Python extension is.
int main() { return probe::load<int(int)>("./librun.so", "run")(12289); }
