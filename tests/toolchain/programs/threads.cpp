// The thread support, clocks and random device of the C++ library. Prints a random number.
#include "tests/check.h"

#include <condition_variable>
#include <fstream>
#include <future>
#include <mutex>
#include <random>
#include <shared_mutex>
#include <thread>

using namespace std::chrono_literals;

static void check_locks()
{
    static std::mutex mutex;
    std::recursive_mutex recursive;
    std::shared_mutex shared;
    std::scoped_lock outer(recursive), inner(recursive);
    std::shared_lock first_reader(shared), second_reader(shared);
    std::unique_lock lock(mutex);
    CHECK(!mutex.try_lock() && !shared.try_lock());
    CHECK(std::condition_variable().wait_for(lock, 50us) == std::cv_status::timeout);

    std::once_flag flag;
    int call_count = 0;
    for (int i = 0; i < 2; i++)
        std::call_once(flag, [&] { call_count++; });
    CHECK_EQUAL(call_count, 1);
}

static void check_thread_creation_fails()
{
    CHECK_EQUAL(std::async([] { return 7; }).get(), 7); // falls back to a deferred call
    CHECK_EQUAL(std::thread::hardware_concurrency(), 1);
    std::error_code error;
    try {
        std::thread([] {}).join();
    } catch (const std::system_error &exception) {
        error = exception.code();
    }
    CHECK(error == std::errc::resource_unavailable_try_again);
}

// <fstream> declares clock_gettime, as on Linux.
static void check_steady_clock()
{
    timespec before;
    clock_gettime(CLOCK_MONOTONIC, &before);
    std::this_thread::sleep_for(200us);
    auto elapsed = std::chrono::steady_clock::now().time_since_epoch() - 1s * before.tv_sec -
                   1ns * before.tv_nsec;
    CHECK(elapsed >= 200us && elapsed < 1h);
}

int main()
{
    check_locks();
    check_thread_creation_fails();
    check_steady_clock();
    std::printf("%u\n", std::random_device()());
}
