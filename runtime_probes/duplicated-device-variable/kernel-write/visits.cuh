static __device__ int Visits;

void visit(int Threads);
