#include "mpi/failure.hpp"

#include <new>
#include <system_error>

#include "clabi/error.hpp"

namespace clabi::mpi::detail {
namespace {

/// A packed failure is the place of its kind in this list, and then its message.
template <class... Kinds>
struct KindList {
  static std::string pack(const Error& error) {
    char place = 0;
    static_cast<void>(((dynamic_cast<const Kinds*>(&error) != nullptr || (++place, false)) || ...));
    return place + std::string(error.what());
  }

  [[noreturn]] static void raise(char wanted, const std::string& message) {
    char place = 0;
    ((place++ == wanted ? throw Kinds(message) : void()), ...);
    throw Error(message);
  }
};

using ErrorKinds =
    KindList<InputError, DeviceError, BuildError, LayoutError, SystemError, Cancelled>;

}  // namespace

std::exception_ptr failure_of(const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

std::string pack_failure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return ErrorKinds::pack(error);
  } catch (const std::bad_alloc&) {
    return ErrorKinds::pack(SystemError("out of memory; ask for less at once"));
  } catch (const std::system_error& error) {
    return ErrorKinds::pack(SystemError(error.what()));
  } catch (const std::exception& error) {
    return ErrorKinds::pack(Error(error.what()));
  } catch (...) {
    return ErrorKinds::pack(Error("an exception that is not a std::exception was thrown"));
  }
}

void throw_failure(const std::string& packed, const std::string& prefix) {
  ErrorKinds::raise(packed.front(), prefix + packed.substr(1));
}

}  // namespace clabi::mpi::detail
