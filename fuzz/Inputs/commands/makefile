3
FLAGS = -DA $$B
app: a.o
	@echo building
	cd .. && nvcc $(FLAGS) -c a.cu -o CMakeFiles/app.dir/a.o
	cd .. && cmake -E cmake_link_script second
	cd .. && cmake -D build_configuration:STRING=Release -P third
#---
g++ CMakeFiles/app.dir/a.o -o app
cmake -E cmake_symlink_library a b c
#---
set(CUDA_NVCC_EXECUTABLE "nvcc") # path
set(source_file "a.cu")
set(format_flag "-c")
set(CUDA_NVCC_INCLUDE_DIRS [==[x;y]==])
