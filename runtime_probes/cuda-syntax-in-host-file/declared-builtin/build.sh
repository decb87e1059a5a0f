nvcc -c last.cpp -o last.o
nvcc -c main.cu -o main.o
nvcc last.o main.o -o app
