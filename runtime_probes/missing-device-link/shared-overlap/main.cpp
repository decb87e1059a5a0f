#include "probe.h"

int cubeOnGpu(int X);

int main() { return probe::expect("the cube of 3", cubeOnGpu(3), 27); }
