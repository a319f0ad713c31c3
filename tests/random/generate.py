"""Writes C++ for seeded random structs, and for one random kernel signature a struct.

Usage: generate.py FILE_NUMBER OUTPUT. The compiler lays the structs out, and the checks go by
member names, so nothing here depends on clabi's idea of a layout.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

SIGNATURES_PER_FILE = 25
MOST_LEAVES = 80
# OpenCL's name, the host's, and how a kernel reads the bits.
SCALARS = {
    "char": ("std::int8_t", "(uchar){}"),
    "uchar": ("std::uint8_t", "{}"),
    "short": ("std::int16_t", "(ushort){}"),
    "ushort": ("std::uint16_t", "{}"),
    "int": ("std::int32_t", "(uint){}"),
    "uint": ("std::uint32_t", "{}"),
    "long": ("std::int64_t", "{}"),
    "ulong": ("std::uint64_t", "{}"),
    "float": ("float", "as_uint({})"),
    "double": ("double", "as_ulong({})"),
    "half": ("clabi::half", None),
}


@dataclass
class Type:
    host: str
    device: str
    # For each scalar, an expression in which @ is the object.
    leaves: list
    has_double: bool = False


def number(rng):
    name = rng.choices(list(SCALARS), [4] * 9 + [1, 2])[0]
    host, bits = SCALARS[name]
    length = rng.choices([1, 2, 3, 4, 8, 16], [14, 2, 2, 2, 1, 1])[0]
    if name == "half":
        leaves = [f"BITS(@, ushort{length}).s{i:x}" for i in range(length)]
        leaves = leaves if length > 1 else ["BITS(@, ushort)"]
    else:
        leaves = [bits.format("@" if length == 1 else f"@.s{i:x}") for i in range(length)]
    if length > 1:
        host, name = f"clabi::{name}{length}", f"{name}{length}"
    elif name in ("uchar", "int") and rng.random() < 0.2:
        host = f"Enum<{host}>"
    return Type(host, name, leaves, name.startswith("double"))


def member_type(rng, earlier):
    chosen = rng.choice(earlier) if earlier and rng.random() < 0.15 else number(rng)
    while rng.random() < 0.2:
        length = rng.randint(1, 5)
        # The kernel cannot know that `zero` is, so it indexes at run time.
        leaves = [e.replace("@", f"@[zero + {i}]") for i in range(length) for e in chosen.leaves]
        chosen = Type(f"std::array<{chosen.host}, {length}>", "", leaves, chosen.has_double)
    return chosen if len(chosen.leaves) <= MOST_LEAVES // 2 else member_type(rng, earlier)


def struct(rng, name, earlier):
    pack = rng.choices([0, 1, 2, 4], [17, 1, 1, 1])[0]
    made, members, appends = Type(name, name, []), "", ""
    for index in range(rng.choice([1, 2, 2, 3, 4, 6, 9])):
        member = member_type(rng, earlier)
        if len(made.leaves) + len(member.leaves) > MOST_LEAVES:
            break
        aligned = f"alignas({member.host}) alignas({rng.choice([16, 32, 64])}) "
        members += (
            f"  {aligned if not pack and rng.random() < 0.04 else ''}{member.host} m{index};\n"
        )
        appends += f"  append(s.m{index}, words);\n"
        made.leaves += [leaf.replace("@", f"@.m{index}") for leaf in member.leaves]
        made.has_double |= member.has_double
    text = f"struct {name} {{\n{members}}};\n"
    if pack:
        text = f"#pragma pack(push, {pack})\n{text}#pragma pack(pop)\n"
    return made, f"{text}void append(const {name}& s, Words& words) {{\n{appends}}}\n"


def signature(rng, newest, structs):
    arguments = [(newest, "private")]
    for _ in range(rng.randint(1, 3)):
        arguments.append(
            (rng.choice(structs), rng.choice(["private"] * 3 + ["global", "constant"]))
        )
    arguments += [(n, "private") for n in (number(rng) for _ in range(rng.randint(0, 2)))]
    arguments = [(t, space) for t, space in arguments if not t.device.startswith("half")]
    rng.shuffle(arguments)
    wrappers = {"private": "{}", "global": "Buffer<const {}>", "constant": "Constant<{}>"}
    parameters, body = "", ""
    for index, (each, space) in enumerate(arguments):
        by_value = space == "private"
        parameters += (
            f"{each.device} a{index}, " if by_value else f"{space} const {each.device}* a{index}, "
        )
        for leaf in each.leaves:
            value = leaf.replace("@", f"a{index}" if by_value else f"a{index}[1]")
            body += f"  *out++ = {value};\n"
    host = ", ".join(wrappers[space].format(each.host) for each, space in arguments)
    has_double = str(any(each.has_double for each, _ in arguments)).lower()
    return (
        f'TEST_CASE("random signature with {newest.host}") {{\n'
        f'  check_trip<{host}>({has_double}, R"(\n'
        f'kernel void trip({parameters}uint zero, global ulong* out) {{\n{body}}})");\n}}\n'
    )


def main(file_number, output):
    rng = random.Random(file_number)
    structs, definitions, cases = [], "", ""
    for index in range(SIGNATURES_PER_FILE):
        made, text = struct(rng, f"S{file_number * SIGNATURES_PER_FILE + index}", structs)
        structs.append(made)
        definitions += text
        cases += signature(rng, made, structs)
    output.write_text(
        f'#include "random/trip.hpp"\nnamespace clabi::testing {{\n{definitions}{cases}}}\n'
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
