__constant__ int Scale = 5;
