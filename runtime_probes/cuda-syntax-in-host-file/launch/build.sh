nvcc -c main.cpp -o main.o
nvcc -c answer.cu -o answer.o
nvcc main.o answer.o -o app
