# The compiler's first error must be clabi's one line, with the fix in it.
function(clabi_refusal type fix)
  set(errors ${ARGN} 1)
  list(GET errors 0 errors)
  add_test(NAME refused.${type}
    COMMAND sh -c "\"$@\" 2>&1 | grep -m ${errors} error:" sh
            "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -DCASE=${type}
            "-I${PROJECT_SOURCE_DIR}/include" "-I${Boost_INCLUDE_DIRS}"
            "${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp")
  set_tests_properties(refused.${type} PROPERTIES LABELS refused PASS_REGULAR_EXPRESSION "clabi: .*${fix}")
endfunction()

clabi_refusal(Bool "use std::uint8_t")
clabi_refusal(NestedBool "use std::uint8_t")
clabi_refusal(Pointer "pass a clabi::Buffer")
# From Boost 1.83 on, PFR's own complaint about the bit-field comes first.
clabi_refusal(BitField "use whole integers" 9)
clabi_refusal(Keyword "keyword.*rename it")
clabi_refusal(ListedKeyword "keyword.*rename it")
clabi_refusal(CArray "clabi::MemberList")
clabi_refusal(Constructor "clabi::MemberList")
clabi_refusal(Derived "clabi::MemberList")
clabi_refusal(Union "clabi::MemberList")
clabi_refusal(String "use std::array")
clabi_refusal(LongDouble "use double")
clabi_refusal(Empty "add a member")
clabi_refusal(BareArray "put it in a struct")

# This compiles, with a warning that needs no flag and that shows through a system header.
add_test(NAME refused.FloatForInteger
  COMMAND sh -c "\"$@\" 2>&1 && echo compiled" sh
          "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only
          -isystem "${PROJECT_SOURCE_DIR}/include" "-I${Boost_INCLUDE_DIRS}"
          "${CMAKE_CURRENT_SOURCE_DIR}/float_for_integer.cpp")
set_tests_properties(refused.FloatForInteger PROPERTIES
  LABELS refused PASS_REGULAR_EXPRESSION "warning: .*clabi: a floating-point number.*compiled")
