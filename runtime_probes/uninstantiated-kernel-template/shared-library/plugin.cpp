#include "square.h"

extern "C" int area(int Side) { return squareOnGpu(Side); }
