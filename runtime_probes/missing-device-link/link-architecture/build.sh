nvcc -arch=sm_80 -rdc=true -c main.cu -o main.o
nvcc -arch=sm_75 main.o -o app
