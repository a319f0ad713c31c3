#pragma once

// Builds messages as fmt::format builds strings. An argument may be an Option or another Message,
// whose options then stay data:
//
//   warning("no_coordinates", "the spacing along {} is 1; {} sets it", axis, Option{"spacing"})

#include <fmt/format.h>

#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "clabi/message.hpp"

namespace clabi::detail {

/// A Message among the arguments of phrase(). Formatting it adds its options to `whole`.
struct NestedMessage {
  Message part;
  Message* whole;
  const fmt::memory_buffer* words;
};

template <class T>
inline constexpr bool is_nested = std::is_same_v<T, Message> || std::is_same_v<T, Option>;

template <class T>
using PhraseArgument = std::conditional_t<is_nested<T>, const NestedMessage&, const T&>;

/// Text that has no options in it.
inline Message plain(std::string_view words) { return {.words = std::string(words)}; }

/// A message with no code of its own, or a part of one. It takes the severity, the code and the
/// cause of its first argument that has a code, so an error can be given more context.
template <class... Args>
Message phrase(fmt::format_string<PhraseArgument<Args>...> format, const Args&... args) {
  Message whole;
  fmt::memory_buffer words;
  [[maybe_unused]] const auto held = [&]<class T>(const T& argument) -> decltype(auto) {
    if constexpr (std::is_same_v<T, Option>) {
      return NestedMessage{{.mentions = {{0, argument}}}, &whole, &words};
    } else if constexpr (std::is_same_v<T, Message>) {
      return NestedMessage{argument, &whole, &words};
    } else {
      return argument;
    }
  };
  fmt::format_to(fmt::appender(words), format, static_cast<PhraseArgument<Args>>(held(args))...);
  whole.words = fmt::to_string(words);
  return whole;
}

inline Message with_code(Severity severity, std::string_view code, Message message) {
  message.severity = severity;
  message.code = code;
  return message;
}

template <class... Args>
Message note(std::string_view code, fmt::format_string<PhraseArgument<Args>...> format,
             const Args&... args) {
  return with_code(Severity::note, code, phrase(format, args...));
}

template <class... Args>
Message warning(std::string_view code, fmt::format_string<PhraseArgument<Args>...> format,
                const Args&... args) {
  return with_code(Severity::warning, code, phrase(format, args...));
}

/// For an Error that has a code of its own.
template <class... Args>
Message failure(std::string_view code, fmt::format_string<PhraseArgument<Args>...> format,
                const Args&... args) {
  return with_code(Severity::error, code, phrase(format, args...));
}

/// "ACTION: REASON", for a request that the operating system refused.
inline Message system_failure(std::string_view action, std::error_code cause) {
  return {
      .code = "system", .words = fmt::format("{}: {}", action, cause.message()), .cause = cause};
}

}  // namespace clabi::detail

template <>
struct fmt::formatter<clabi::detail::NestedMessage> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }

  static auto format(const clabi::detail::NestedMessage& nested, format_context& context) {
    const clabi::Message& part = nested.part;
    clabi::Message& whole = *nested.whole;
    for (const auto& [place, option] : part.mentions) {
      whole.mentions.push_back({nested.words->size() + place, option});
    }
    if (whole.code.empty() && !part.code.empty()) {
      std::tie(whole.severity, whole.code, whole.cause) =
          std::tie(part.severity, part.code, part.cause);
    }
    return fmt::format_to(context.out(), "{}", part.words);
  }
};

namespace clabi::detail {

inline Message joined(std::span<const Message> parts, std::string_view separator) {
  Message whole;
  for (const Message& part : parts) {
    whole = phrase("{}{}{}", whole, &part == parts.data() ? "" : separator, part);
  }
  return whole;
}

/// Hands a note or a warning to the hooks of ReadOptions or TraceOptions.
template <class Options>
void tell(const Options& options, const Message& message) {
  if (options.on_message) options.on_message(message);
  const auto& hook = message.severity == Severity::note ? options.on_note : options.on_warning;
  if (hook) hook(message.text());
}

}  // namespace clabi::detail
