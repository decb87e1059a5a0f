#include "store.h"

void answer(int *Out) { launchStore(Out, 42); }
