// A statement expression can be left by a jump, but not entered.
struct Guard { __device__ ~Guard() {} };
__global__ void a(int *p) { goto in; *p = ({ in: 1; }); }             // error: this jump enters a statement expression
__global__ void b(int *p) { goto in; *p = sizeof(({ in: 1; })); }     // error: this jump enters a statement expression
__global__ void c(int *p) { switch (*p) *p = sizeof(({ case 1: 1; })); } // error: 'case' is not inside a switch
__global__ void d() { ({ goto past; 0; }); Guard guard; past:; }      // error: passes the initialisation
__global__ void e() { int x = ({ goto past; Guard guard; past: 0; }); } // error: passes the initialisation
__global__ void f(int *p) { Guard guard; *p = ({ again: if (--*p) goto again; if (p[1]) goto out; 1; }); out:; }
