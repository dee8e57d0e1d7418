#include <weft/internal/program.h>

int main(int argc, char **argv) {
  return weft_main(argc, argv, NULL);
}
