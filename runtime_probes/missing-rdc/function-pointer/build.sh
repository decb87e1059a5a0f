nvcc -c main.cu -o main.o
nvcc -c step.cu -o step.o
nvcc main.o step.o -o app
