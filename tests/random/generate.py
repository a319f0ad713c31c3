"""Writes C++ for seeded random structs, and for one random kernel signature a struct.

Usage: generate.py FILE_NUMBER OUTPUT. The compiler lays the structs out, and the checks go by
member names, so nothing here depends on clabi's idea of a layout.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from struct import pack as bytes_of

SIGNATURES_PER_FILE = 25
MOST_LEAVES = 80
ENUMS_PER_FILE = 6
COLOURS = ["red", "green", "blue", "dark_red", "grey", "white", "amber"]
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


@dataclass(frozen=True)
class Enum:
    name: str
    scalar: str
    values: tuple
    # How the kernel spells the definition and the enumerators.
    style: int

    def host_text(self):
        items = ", ".join(f"{colour} = {value}" for colour, value in self.values)
        return f"enum class {self.name} : {SCALARS[self.scalar][0]} {{ {items} }};\n"

    def device_text(self, is_wrong=False):
        """The kernel lists the names backwards, which is right as long as each keeps its value."""
        colours, values = (list(each) for each in zip(*self.values, strict=True))
        if is_wrong:
            values[0], values[-1] = values[-1], values[0]
        items = []
        for colour, value in zip(colours, values, strict=True):
            spellings = [f"{self.name}_{colour}".upper(), f"k{self.name}{colour.title()}"]
            items.insert(0, f"{[*spellings, f'X{self.name[4:]}_{colour}'][self.style]} = {value}")
        body = "{ " + ", ".join(items) + " }"
        forms = [f"enum {body}", f"enum {self.name} {body}", f"typedef enum {body} {self.name}"]
        return forms[self.style] + ";\n"


@dataclass
class Type:
    host: str
    device: str
    # For each scalar, an expression in which @ is the object.
    leaves: list
    # Given a random generator and a list, returns an initialiser and appends its values' bits.
    initialiser: Callable
    has_double: bool = False
    enums: frozenset = frozenset()
    has_packing: bool = False
    has_triple: bool = False
    has_triple_in_array: bool = False
    # A C array has its element in `host`, and here what follows a member's name, such as [2][3].
    extents: str = ""


def enum(rng, name):
    scalar = rng.choice(["uchar", "short", "int", "uint"])
    colours = rng.sample(COLOURS, rng.randint(2, 5))
    likely = range(200) if scalar.startswith("u") else [*range(-20, 100), 1000, 4096]
    values = rng.choice([range(len(colours)), rng.sample(likely, len(colours))])
    return Enum(name, scalar, tuple(zip(colours, values, strict=True)), rng.randrange(3))


def number_initialiser(name, length):
    def initialiser(rng, words):
        values = [rng.randint(1, 127) for _ in range(length)]
        code = {"half": "<e", "float": "<f", "double": "<d"}.get(name, "<q")
        bits = [int.from_bytes(bytes_of(code, value), "little") for value in values]
        words += bits
        suffix = length if length > 1 else ""
        if name == "half":
            # Oclgrind cannot run a constant half.
            lanes = ", ".join(f"(ushort)(zero + {each})" for each in bits)
            return f"HALVES({suffix}, (ushort{suffix})({lanes}))"
        return f"({name}{suffix})({', '.join(f'({name}){value}' for value in values)})"

    return initialiser


def braced(parts):
    return lambda rng, words: "{" + ", ".join(part.initialiser(rng, words) for part in parts) + "}"


def number(rng, enums):
    if rng.random() < 0.06:
        chosen = rng.choice(enums)
        leaves = [SCALARS[chosen.scalar][1].format("@")]
        initialiser = number_initialiser(chosen.scalar, 1)
        return Type(chosen.name, chosen.scalar, leaves, initialiser, enums=frozenset([chosen]))
    name = rng.choices(list(SCALARS), [4] * 9 + [1, 2])[0]
    host, bits = SCALARS[name]
    length = rng.choices([1, 2, 3, 4, 8, 16], [14, 2, 2, 2, 1, 1])[0]
    initialiser = number_initialiser(name, length)
    if name == "half":
        leaves = [f"BITS(@, ushort{length}).s{i:x}" for i in range(length)]
        leaves = leaves if length > 1 else ["BITS(@, ushort)"]
    else:
        leaves = [bits.format("@" if length == 1 else f"@.s{i:x}") for i in range(length)]
    if length > 1:
        host, name = f"clabi::{name}{length}", f"{name}{length}"
    return Type(host, name, leaves, initialiser, name.startswith("double"), has_triple=length == 3)


def member_type(rng, earlier, enums):
    chosen = rng.choice(earlier) if earlier and rng.random() < 0.15 else number(rng, enums)
    while (draw := rng.random()) < 0.2:
        length = rng.randint(1, 5)
        # The kernel cannot know that `zero` is, so it indexes at run time.
        leaves = [e.replace("@", f"@[zero + {i}]") for i in range(length) for e in chosen.leaves]
        chosen = replace(chosen, leaves=leaves, initialiser=braced([chosen] * length))
        chosen.has_triple_in_array = chosen.has_triple
        if draw < 0.1:
            chosen.extents = f"[{length}]{chosen.extents}"
        else:
            chosen.host, chosen.extents = f"std::array<{chosen.host}{chosen.extents}, {length}>", ""
    return chosen if len(chosen.leaves) <= MOST_LEAVES // 2 else member_type(rng, earlier, enums)


def struct(rng, name, earlier, enums):
    pack = rng.choices([0, 1, 2, 4], [17, 1, 1, 1])[0]
    parts = []
    made, members, appends = Type(name, name, [], braced(parts), has_packing=pack > 0), "", ""
    for index in range(rng.choice([1, 2, 2, 3, 4, 6, 9])):
        member = member_type(rng, earlier, enums)
        if len(made.leaves) + len(member.leaves) > MOST_LEAVES:
            break
        aligned = f"alignas({member.host}) alignas({rng.choice([16, 32, 64])}) "
        declaration = f"{member.host} m{index}{member.extents}"
        members += f"  {aligned if not pack and rng.random() < 0.04 else ''}{declaration};\n"
        appends += f"  append(s.m{index}, words);\n"
        made.leaves += [leaf.replace("@", f"@.m{index}") for leaf in member.leaves]
        made.has_double |= member.has_double
        made.enums |= member.enums
        made.has_packing |= member.has_packing
        made.has_triple |= member.has_triple
        made.has_triple_in_array |= member.has_triple_in_array
        parts.append(member)
    text = f"struct {name} {{\n{members}}};\n"
    if pack:
        text = f"#pragma pack(push, {pack})\n{text}#pragma pack(pop)\n"
    return made, f"{text}void append(const {name}& s, Words& words) {{\n{appends}}}\n"


def signature(rng, newest, structs, enums):
    arguments = [(newest, "private")]
    for _ in range(rng.randint(1, 3)):
        arguments.append(
            (rng.choice(structs), rng.choice(["private"] * 3 + ["global", "constant"]))
        )
    arguments += [(n, "private") for n in (number(rng, enums) for _ in range(rng.randint(0, 2)))]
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
    is_plain = not newest.has_packing and not any("[" in leaf for leaf in newest.leaves)
    has_double = any(each.has_double for each, _ in arguments)
    facts = f"{has_double}, {is_plain}, {newest.has_triple_in_array}".lower()
    used = [each for each in enums if any(each in taken.enums for taken, _ in arguments)]
    right = "".join(each.device_text() for each in used)
    wrong = "".join(each.device_text(is_wrong=each == used[-1]) for each in used)
    words = []
    literal = f"({newest.device}){newest.initialiser(rng, words)}"
    body += f"#if INITIALISES\n  *made = {literal};\n#endif\n"
    parameters += f"uint zero, global ulong* out, global {newest.device}* made"
    return (
        f'TEST_CASE("random signature with {newest.host}") {{\n'
        f'  check_trip<{newest.host}, {host}>({{{facts}, R"({right})", R"({wrong})", R"(\n'
        f'kernel void trip({parameters}) {{\n{body}}})",\n'
        f"  {{{', '.join(f'{word}U' for word in words)}}}}});\n}}\n"
    )


def main(file_number, output):
    rng = random.Random(file_number)
    enums = [enum(rng, f"Tint{file_number * ENUMS_PER_FILE + i}") for i in range(ENUMS_PER_FILE)]
    structs, definitions, cases = [], "".join(each.host_text() for each in enums), ""
    for index in range(SIGNATURES_PER_FILE):
        made, text = struct(rng, f"S{file_number * SIGNATURES_PER_FILE + index}", structs, enums)
        structs.append(made)
        definitions += text
        cases += signature(rng, made, structs, enums)
    output.write_text(
        f'#include "random/trip.hpp"\nnamespace clabi::testing {{\n{definitions}{cases}}}\n'
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
