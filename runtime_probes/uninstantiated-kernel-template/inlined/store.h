template <class T> void launchStore(T *Out, T Value);
