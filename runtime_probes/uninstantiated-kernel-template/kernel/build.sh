nvcc -c main.cu -o main.o
nvcc -c store.cu -o store.o
nvcc main.o store.o -o app
