nvcc -c main.cu -o main.o
nvcc -Xlinker --export-dynamic main.o -o app
