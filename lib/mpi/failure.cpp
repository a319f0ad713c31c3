#include "mpi/failure.hpp"

#include <iomanip>
#include <new>
#include <sstream>
#include <system_error>

#include "clabi/error.hpp"
#include "support/message.hpp"

namespace clabi::mpi::detail {
namespace {

std::string pack_message(const Message& message) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  // An error_code's category cannot travel, so the cause goes as its portable errno value.
  const std::error_condition cause = message.cause.default_error_condition();
  out << (cause.category() == std::generic_category() ? cause.value() : 0)
      << std::quoted(message.code) << std::quoted(message.words);
  for (const auto& [place, option] : message.mentions)
    out << place << std::quoted(option.name) << std::quoted(option.value)
        << std::quoted(option.key);
  return out.str();
}

Message unpack_message(const std::string& packed) {
  std::istringstream in(packed);
  in.imbue(std::locale::classic());
  Message message;
  int cause = 0;
  in >> cause >> std::quoted(message.code) >> std::quoted(message.words);
  if (cause != 0) message.cause = {cause, std::generic_category()};
  for (Message::Mention mention; in >> mention.place;) {
    Option& option = mention.option;
    in >> std::quoted(option.name) >> std::quoted(option.value) >> std::quoted(option.key);
    message.mentions.push_back(mention);
  }
  return message;
}

/// A packed failure is the place of its kind in this list, and then its message.
template <class... Kinds>
struct KindList {
  static std::string pack(const Error& error) {
    char place = 0;
    static_cast<void>(((dynamic_cast<const Kinds*>(&error) != nullptr || (++place, false)) || ...));
    return place + pack_message(error.message());
  }

  [[noreturn]] static void raise(char wanted, const Message& message) {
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
    return ErrorKinds::pack(SystemError(Message{.words = error.what(), .cause = error.code()}));
  } catch (const std::exception& error) {
    return ErrorKinds::pack(Error(error.what()));
  } catch (...) {
    return ErrorKinds::pack(Error("an exception that is not a std::exception was thrown"));
  }
}

void throw_failure(const std::string& packed, const std::string& prefix) {
  ErrorKinds::raise(packed.front(),
                    clabi::detail::phrase("{}{}", prefix, unpack_message(packed.substr(1))));
}

}  // namespace clabi::mpi::detail
