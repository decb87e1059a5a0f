nvcc -static-global-template-stub=false -Xcompiler -fPIC -c store.cu -o store.o
nvcc -cudart shared -shared store.o -o libstore.so
nvcc -static-global-template-stub=false -c main.cu -o main.o
nvcc -cudart shared main.o -L. -lstore -Xlinker -rpath=. -o app
