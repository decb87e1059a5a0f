nvcc -c main.cu -o main.o
nvcc -O2 -c store.cu -o store.o
nvcc main.o store.o -o app
