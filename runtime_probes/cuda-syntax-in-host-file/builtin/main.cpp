#include "lanes.h"
#include "probe.h"

int main() { return probe::expect("the sum of four lanes", sumOfLanes(), 6); }
