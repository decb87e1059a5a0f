#include "probe.h"

int answerFromGpu();

int main() { return probe::expect("the answer", answerFromGpu(), 42); }
