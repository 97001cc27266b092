// What RCCE programs in C++ use of the language and its library.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

struct destructor_logger {
    std::string name;
    ~destructor_logger()
    {
        std::cout << "destroyed " << name << std::endl;
    }
};

static destructor_logger global{"global"};

int main(int argc, char **)
{
    auto start = std::chrono::steady_clock::now();
    std::vector<double> values(4);
    std::iota(values.begin(), values.end(), 1.5);
    std::map<std::string, double> totals{
        {"sum", std::accumulate(values.begin(), values.end(), 0.0)}};
    std::ofstream("file") << "sum " << totals["sum"] << '\n';
    std::cout << "read " << std::ifstream("file").rdbuf();

    try {
        auto local = std::make_shared<destructor_logger>();
        local->name = "local " + std::to_string(std::stoi("7"));
        return static_cast<int>(values.at(9));
    } catch (const std::out_of_range &) {
        std::cout << "caught out_of_range\n";
    }
    try {
        values.resize(250'000'000);
    } catch (const std::bad_alloc &) {
        std::cout << "caught bad_alloc\n";
    }

    std::cout << "extended " << std::exp(std::min(argc, 1) * 1000.0L) << '\n';
    std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() > 0 && elapsed.count() != std::floor(elapsed.count()) ? 0 : 1;
}
