nvcc -Xcompiler -fPIC,-fvisibility=hidden -c store.cu -o store.o
nvcc -cudart shared -shared store.o -o libstore.so
nvcc -c main.cu -o main.o
nvcc -cudart shared main.o -L. -lstore -Xlinker -rpath=. -o app
