nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c visits.cu -o visits.o
nvcc main.o visits.o -o app
