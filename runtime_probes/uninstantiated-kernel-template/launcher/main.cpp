#include "probe.h"
#include "square.h"

int main() { return probe::expect("the square of 9", squareOnGpu(9), 81); }
