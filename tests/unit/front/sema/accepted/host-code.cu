// Host code that the front end cannot read must not disturb the device code around it.
#include <iostream>
#include <map>
#include <string>
#include <vector>
using namespace std;
using std::vector;
std::vector<int> sizes = {1, 2}, more(3);
static std::map<std::string, std::vector<int>> table{{"a", {1}}};
typedef std::vector<float> Floats;
template <class T> std::ostream &operator<<(std::ostream &out, const vector<T> &v) { return out << v.size(); }
struct Timer : std::string {
    std::string name{"x"};
    Timer() try : name{"y"} {} catch (...) {}
};
struct Grid {
    int width;
    static std::string label;
    explicit Grid(const std::string &path) : width{1} { throw path; }
    std::string describe() const;
    __host__ __device__ int area() const { return width * width; }
    friend std::ostream &operator<<(std::ostream &, const Grid &);
};
std::string Grid::describe() const { return std::to_string(width); }
template <class T> struct Limit { static constexpr int value = 1; };
template <> struct Limit<std::string> { static constexpr int value = 2; };
template <class T> struct Limit<std::vector<T>> { static constexpr int value = 3; };
int scale(const Floats &values);
__device__ int scale(float x) { return x * Limit<int>::value; }
auto report = [](const std::string &text) { cout << text << endl; };
const int limit = 8;

__global__ void kernel(Grid grid, int *out, Timer *opaque) { out[limit] = grid.area() + scale(1) + !opaque; }

int main()
{
    for (auto &[key, value] : table)
        cout << key << value;
    kernel<<<1, 1>>>(Grid("a"), nullptr, nullptr);
}
