/* Repeats the events of a sound raw.bin as an FRD file of at least that many bytes, with no file
 * header. Prints how many events it wrote. */
#include "baseline.h"

#include <isa-l/crc.h>

enum { VERSION, RUN, LUMI, EVENT, PAYLOAD_BYTES, CRC, HEADER_WORDS };

/* Reads one event into `record`. Returns the place after it, or null at the end of the file. */
static uint32_t *convert(FILE *input, uint32_t *record, const uint32_t *limit) {
  uint32_t fragments, fed_and_size[2];
  if (fread(&fragments, sizeof fragments, 1, input) != 1) return NULL;
  uint32_t *payload = record + HEADER_WORDS, *end = payload;
  for (; fragments > 0; fragments--) {
    REQUIRE(fread(fed_and_size, sizeof fed_and_size, 1, input) == 1);
    size_t words = fed_and_size[1] / 4;
    REQUIRE(words <= (size_t)(limit - end) && fread(end, 4, words, input) == words);
    end += words;
  }
  record[VERSION] = 6;
  record[RUN] = record[LUMI] = 1;
  record[PAYLOAD_BYTES] = 4 * (uint32_t)(end - payload);
  record[CRC] = ~crc32_iscsi((uint8_t *)payload, (int)record[PAYLOAD_BYTES], ~0u);
  return end;
}

int main(int argc, char **argv) {
  if (argc != 4) errx(2, "usage: make_frd RAW_BIN FILE BYTES");
  FILE *input = fopen(argv[1], "rb"), *output = fopen(argv[2], "wbx");
  REQUIRE(input && output && fseek(input, 0, SEEK_END) == 0);
  size_t room = HEADER_WORDS * ((size_t)ftell(input) / 4 + 1); /* if every event were empty */
  rewind(input);
  uint32_t *pass = allocate(4 * room), *end = pass, events = 0;
  for (uint32_t *next; (next = convert(input, end, pass + room));) end = next;
  size_t pass_bytes = 4 * (size_t)(end - pass);
  REQUIRE(pass_bytes > 0);

  for (size_t bytes = 0; bytes < strtoull(argv[3], NULL, 10); bytes += pass_bytes) {
    for (uint32_t *record = pass; record < end; record += HEADER_WORDS + record[PAYLOAD_BYTES] / 4)
      record[EVENT] = ++events;
    REQUIRE(fwrite(pass, pass_bytes, 1, output) == 1);
  }
  REQUIRE(fclose(output) == 0 && fclose(input) == 0);
  printf("%u\n", events);
  free(pass);
  return 0;
}
