nvcc -arch=sm_75 -rdc=true -c main.cu -o main.o
nvcc -arch=sm_80 -rdc=true -c cube.cu -o cube.o
nvcc -arch=sm_75 main.o cube.o -o app
