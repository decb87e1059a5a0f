#include "answer.h"
#include "probe.h"

int main() { return probe::expect("the answer", answerFromGpu(), 42); }
