/*
 * Classifiers that misbehave, for tests of what a server survives. Each is the
 * C example with one function replaced.
 *
 *   cc -shared -fPIC -O2 -I plugins/sdk/include tests/plugins/faulty.c -o faulty.so -lm
 *
 * Run `hogs-memory` only under a memory limit.
 */
#include <stdio.h>

#define oncoprop_plugin_entry example_entry
#include "../../plugins/examples/c-classifier/classifier.c"
#undef oncoprop_plugin_entry

#define FIT(name)                                                                                   \
  static OncopropStatus name(const OncopropCall *call, const void *prepared, OncopropTable *training, \
                             OncopropSettings settings, uint64_t seed, void **out)
#define FIT_SOUNDLY fit(call, prepared, training, settings, seed, out)

FIT(segfault) {
  /* A real fault, since the Rust runtime's handler returns from a raised one and expects it to recur. */
  volatile int *volatile nowhere = NULL;
  *nowhere = 1;
  return FIT_SOUNDLY;
}

FIT(hang) {
  for (volatile int spinning = 1; spinning;) continue;
  return FIT_SOUNDLY;
}

FIT(hog) {
  enum { BLOCK = 16 << 20, PAGE = 4096 };
  void *last = NULL, *block;
  (void)prepared, (void)training, (void)settings, (void)seed, (void)out;
  while ((block = malloc(BLOCK))) {
    for (size_t i = 0; i < BLOCK; i += PAGE) ((volatile char *)block)[i] = 1;
    *(void **)block = last;
    last = block;
  }
  /* The host needs memory to report the failure. */
  while ((block = last)) {
    last = *(void **)block;
    free(block);
  }
  return fail(call, ONCOPROP_FAILED, "out of memory");
}

FIT(print) {
  puts("a plugin wrote this line to standard output");
  fflush(stdout);
  return FIT_SOUNDLY;
}

static OncopropStatus drop_a_row(const OncopropCall *call, const void *model, OncopropTable *features,
                                 OncopropTable *out) {
  OncopropStatus status = predict(call, model, features, out);
  if (status == ONCOPROP_OK && out->array.length > 0)
    out->array.children[0]->length = out->array.children[1]->length = --out->array.length;
  return status;
}

#define DESCRIBE(function, name, summary)                                                                    \
  static OncopropStatus function(OncopropSink out) {                                                         \
    put(out, "{\"name\": \"" name "\", \"version\": \"1\", \"kind\": \"classifier\", \"summary\": \"" summary "\"}"); \
    return ONCOPROP_OK;                                                                                      \
  }

DESCRIBE(segfaults, "segfaults", "Writes through a null pointer while it fits")
DESCRIBE(hangs, "hangs", "Spins while it fits, and never checks for cancellation")
DESCRIBE(wrong_length, "wrong-length", "Gives one score too few")
DESCRIBE(hogs_memory, "hogs-memory", "Takes memory until there is none")
DESCRIBE(prints, "prints", "A sound classifier that writes to standard output")

OncopropStatus oncoprop_plugin_entry(uint32_t abi_version, uint32_t index, OncopropPlugin *out) {
  OncopropStatus status = example_entry(abi_version, 0, out);
  if (status != ONCOPROP_OK) return status;
  switch (index) {
    case 0: out->describe = segfaults, out->fit = segfault; break;
    case 1: out->describe = hangs, out->fit = hang; break;
    case 2: out->describe = wrong_length, out->predict = drop_a_row; break;
    case 3: out->describe = hogs_memory, out->fit = hog; break;
    case 4: out->describe = prints, out->fit = print; break;
    default: return ONCOPROP_NOT_FOUND;
  }
  return ONCOPROP_OK;
}
