nvcc -c main.cpp -o main.o
nvcc -c lanes.cu -o lanes.o
nvcc main.o lanes.o -o app
