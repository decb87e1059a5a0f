nvcc -Xcompiler -fPIC -c square.cu -o square.o
nvcc -shared square.o -o libsquare.so
g++ -c main.cpp -o main.o
g++ main.o -ldl -o app
