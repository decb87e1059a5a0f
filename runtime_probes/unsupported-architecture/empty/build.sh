nvcc -arch=sm_75 -c main.cu -o main.o
nvcc -arch=sm_75 main.o -o app
