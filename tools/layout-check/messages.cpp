#include "layout-check/messages.hpp"

#include <nlohmann/json.hpp>

namespace clabi {

// Layouts and members hold each other.
static void to_json(nlohmann::json& json, const Member& member);
static void from_json(const nlohmann::json& json, Member& member);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, kind, size, alignment, scalar, is_enum, length, name,
                                   qualified_name, members)

static void to_json(nlohmann::json& json, const Member& member) {
  json = {{"name", member.name}, {"offset", member.offset}, {"layout", member.layout}};
}

static void from_json(const nlohmann::json& json, Member& member) {
  json.at("name").get_to(member.name);
  json.at("offset").get_to(member.offset);
  json.at("layout").get_to(member.layout);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Enumerator, name, value)

namespace tools {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EnumFacts, name, scalar, enumerators)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemberFacts, path, spelling, place, special, has_macro)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, names, spelling, file, line, layout, members, problems,
                                   enums)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelParameter, name, space, record, layout, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelSignature, name, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReadRequest, is_opencl, files, flags, target, sysroot, database,
                                   wanted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reading, target, records, kernels, enums, missing_includes,
                                   errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceEntry, index, description, has_double)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbedParameter, space, type, layout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeRequest, job, device, subject, source, flags, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeAnswer, outcome, detail, devices, measured)

template <class Message>
std::string encode(const Message& message) {
  // A driver's log need not be UTF-8.
  return nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class Message>
Message decode(const std::string& text) {
  return nlohmann::json::parse(text).get<Message>();
}

template std::string encode(const ReadRequest&);
template std::string encode(const Reading&);
template std::string encode(const Record&);
template std::string encode(const ProbeRequest&);
template std::string encode(const ProbeAnswer&);
template ReadRequest decode(const std::string&);
template Reading decode(const std::string&);
template ProbeRequest decode(const std::string&);
template ProbeAnswer decode(const std::string&);

}  // namespace tools
}  // namespace clabi
