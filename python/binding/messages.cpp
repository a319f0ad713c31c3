// Messages cross as data. clabi._messages spells their options, and picks the class of exception.

#include "binding.hpp"
#include "clabi/error.hpp"

namespace clabi::python {
namespace {

nb::object in_messages(const char* name) {
  return nb::module_::import_("clabi._messages").attr(name);
}

const char* class_of(const Error& error) {
  if (dynamic_cast<const InputError*>(&error) != nullptr) return "InputError";
  if (dynamic_cast<const SystemError*>(&error) != nullptr) return "FileError";
  if (dynamic_cast<const Cancelled*>(&error) != nullptr) return "Cancelled";
  return "DeviceError";
}

}  // namespace

nb::str text(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::object to_python(const Message& message) {
  const std::string_view words = message.words;
  nb::list parts;
  std::size_t done = 0;
  for (const auto& [place, option] : message.mentions) {
    parts.append(text(words.substr(done, place - done)));
    parts.append(in_messages("Option")(text(option.name), text(option.value), text(option.key)));
    done = place;
  }
  parts.append(text(words.substr(done)));
  const std::error_condition cause = message.cause.default_error_condition();
  return in_messages("Message")(message.severity == Severity::note, text(message.code),
                                cause.category() == std::generic_category() ? cause.value() : 0,
                                parts);
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const nb::object raised =
          in_messages("exception")(class_of(error), to_python(error.message()));
      PyErr_SetObject(raised.type().ptr(), raised.ptr());
    }
  });
}

std::function<void(const Message&)> Messages::hook() {
  return [this](const Message& message) { messages_.push_back(message); };
}

nb::list Messages::list() const {
  nb::list all;
  for (const Message& message : messages_) all.append(to_python(message));
  return all;
}

}  // namespace clabi::python
