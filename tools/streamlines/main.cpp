#include "streamlines/command.hpp"
#include "streamlines/launcher.hpp"

int main(int argc, char** argv) {
  using namespace clabi::tools;
  return run_command([&] {
    hand_over_if_launched(argv);
    set_up_process();
    std::optional<Arguments> a = parse_arguments(argc, argv);
    if (!a) return;
    Console console(a->quiet);
    report_to(console, *a);
    run_alone(*a, console);
  });
}
