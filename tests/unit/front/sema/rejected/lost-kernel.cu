// The kernel would pass for a part of the initialiser, which nothing needs.
template <class T> struct Counter { static int count; };
template <class T> int Counter<T>::count = 1
__global__ void kernel() {}; // error: is a ';' missing before it?
