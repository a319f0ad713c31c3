# The compiler's first error must be clabi's one line, with the fix in it. An optional third
# argument is what the compiler must show of the member.
function(clabi_refusal type fix)
  add_test(NAME refused.${type}
    COMMAND sh -c "out=$(\"$@\" 2>&1); echo \"$out\" | grep -qE '${ARGN}' && echo \"$out\" | grep -m 1 error:" sh
            "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -DCASE=${type}
            "-I${PROJECT_SOURCE_DIR}/include" "-I${Boost_INCLUDE_DIRS}"
            "${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp")
  set_tests_properties(refused.${type} PROPERTIES LABELS refused PASS_REGULAR_EXPRESSION "clabi: .*${fix}")
endfunction()

clabi_refusal(Bool "use std::uint8_t" "describe_member.*flag")
clabi_refusal(NestedBool "use std::uint8_t" "describe_member.*flag")
clabi_refusal(Pointer "pass a clabi::Buffer" "describe_member.*data")
clabi_refusal(BitField "use whole integers" "bind.*bit-field.*(member0|low)")
clabi_refusal(Keyword "keyword.*rename it" "describe_member.*local")
clabi_refusal(ListedKeyword "keyword.*rename it" "describe_member.*::kernel")
clabi_refusal(Constructor "clabi::MemberList")
clabi_refusal(Derived "clabi::MemberList")
clabi_refusal(Union "clabi::MemberList")
clabi_refusal(String "use std::array" "describe_member.*name")
clabi_refusal(LongDouble "use double" "describe_member.*value")
clabi_refusal(Empty "add a member")
clabi_refusal(BareArray "put it in a struct")

# These compile, with a warning that needs no flag and that shows through a system header.
function(clabi_warning name source words)
  add_test(NAME refused.${name}
    COMMAND sh -c "\"$@\" 2>&1 && echo compiled" sh
            "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only
            -isystem "${PROJECT_SOURCE_DIR}/include" "-I${Boost_INCLUDE_DIRS}"
            "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  set_tests_properties(refused.${name} PROPERTIES
    LABELS refused PASS_REGULAR_EXPRESSION "${words}.*compiled")
endfunction()

clabi_warning(FloatForInteger float_for_integer.cpp "warning: .*clabi: a floating-point number")
clabi_warning(LeftOut left_out.cpp "left_out.cpp:10:[^\n]*leaves out a member")
clabi_warning(LeftOutOfClass left_out.cpp "left_out.cpp:17:[^\n]*leaves out a member")
