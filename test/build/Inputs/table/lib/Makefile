ifneq ($(FAULT),rdc)
FLAGS += -rdc=true
endif
ifneq ($(FAULT),instantiation)
FLAGS += -Xcompiler "-Wall -DWITH_DOUBLE"
endif

libtable.a: cube.o table.o
	$(AR) rcs $@ *.o
%.o: %.cu
	@echo "compiling $<"
	nvcc -arch=sm_80 -I../include $(FLAGS) -c $< -o $@
