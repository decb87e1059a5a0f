nvcc -rdc=true -c main.cu -o main.o
nvcc -rdc=true -c cube.cu -o cube.o
ar rcs libcube.a cube.o
nvcc -dlink main.o libcube.a -o dlink.o
g++ main.o libcube.a dlink.o -lcudart_static -ldl -lpthread -lrt -o app
