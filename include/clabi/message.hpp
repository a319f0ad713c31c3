#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace clabi {

enum class Severity {
  /// A choice that was made for you.
  note,
  /// Something that may make the result other than you expect.
  warning,
  error,
};

/// An option that a message mentions.
struct Option {
  /// The name in C++, such as "axis_order" for ReadOptions::axis_order.
  std::string name;
  /// What the message suggests or reports for it, if anything. A list has commas between its items.
  std::string value{};
  /// For an option that is a map, the key of the entry that has the value.
  std::string key{};

  bool operator==(const Option&) const = default;
};

/// An error, a warning or a note. Its options are kept apart from its words, so that a program can
/// spell them as its own users would type them.
struct Message {
  struct Mention {
    /// The option is inserted before this byte of `words`.
    std::size_t place = 0;
    Option option;

    bool operator==(const Mention&) const = default;
  };

  /// The whole text, with each option as `spell` gives it.
  std::string text(const std::function<std::string(const Option&)>& spell) const {
    std::string whole;
    std::size_t done = 0;
    for (const Mention& mention : mentions) {
      whole.append(words, done, mention.place - done).append(spell(mention.option));
      done = mention.place;
    }
    return whole.append(words, done);
  }

  /// The whole text, with the options as C++ names them.
  std::string text() const {
    return text([](const Option& option) {
      return '`' + option.name + (option.key.empty() ? "" : "[\"" + option.key + "\"]") +
             (option.value.empty() ? "" : " = " + option.value) + '`';
    });
  }

  bool operator==(const Message&) const = default;

  Severity severity = Severity::error;
  /// Names the kind of message, such as "seeds_outside". A code is never renamed, but the words may
  /// change.
  std::string code{};
  /// The text without its options. text() puts them in.
  std::string words{};
  /// The options, in the order in which they appear.
  std::vector<Mention> mentions{};
  /// The operating system's error, if that is the cause.
  std::error_code cause{};
};

}  // namespace clabi
