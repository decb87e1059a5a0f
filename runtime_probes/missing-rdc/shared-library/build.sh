nvcc -rdc=true -Xcompiler -fPIC -c cube.cu -o cube.o
nvcc -shared cube.o -o libcube.so
nvcc -rdc=true -c main.cu -o main.o
nvcc main.o -L. -lcube -o app
