#ifndef GUARDED_H
#define GUARDED_H
#define TWICE(x) x x
int guarded;
#endif
