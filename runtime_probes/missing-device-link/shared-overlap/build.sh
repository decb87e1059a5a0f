nvcc -rdc=true -Xcompiler -fPIC -c cube.cu -o cube.o
nvcc -rdc=true -Xcompiler -fPIC -c library.cu -o library.o
nvcc -cudart shared -shared library.o cube.o -o libcube.so
g++ -c main.cpp -o main.o
nvcc -cudart shared main.o cube.o -L. -lcube -Xlinker -rpath=. -o app
